"""What the names in a folder or an archive say about which files to read."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

_CLUTTER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|__MACOSX/|~\$)"  # Hidden files, and Excel's lock files.
    r"|\.(?:md5|sha\d+|duckdb|wal)$"
    r"|(?:^|/)(?:readme|licen[cs]e|copying|changelog|md5sums?|sha\d+sums?)(?:\.(?:txt|md|rst))?$"
    r"|(?:^|/)(?:thumbs\.db|desktop\.ini)$",
    re.IGNORECASE,
)
_UMLS_FILE = re.compile(r"(?:\.rrf(?:\.[a-z]{2})?(?:\.gz)?|\.nlm)$", re.IGNORECASE)
_UMLS_WANTED = re.compile(r"(?:^|/)mr(?:conso|rel|sty)\.rrf[^/]*$|meta\.nlm$", re.IGNORECASE)
_WEB_PAGE = re.compile(r"(.+)\.html?", re.IGNORECASE)
_DOCUMENT = re.compile(r"\.(?:pdf|docx)$", re.IGNORECASE)
_PROSE = re.compile(r"\.te?xt(?:\.gz)?$", re.IGNORECASE)


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.search(name)) or _is_unwanted_umls(name)


def _is_unwanted_umls(name: str) -> bool:
    return bool(_UMLS_FILE.search(name)) and not _UMLS_WANTED.search(name)


def wanted(names: Sequence[str]) -> list[str]:
    """Without clutter. Of the hundreds of files in a whole UMLS release, three are wanted."""
    releases = tuple({name[: name.rfind("/") + 1] for name in names if _is_unwanted_umls(name)})
    # A browser saves a page's pictures and scripts in a folder named after it.
    pages = {found[1] for name in names if (found := _WEB_PAGE.fullmatch(name))}
    return [
        name
        for name in names
        if not is_clutter(name)
        and name.partition("_files/")[0] not in pages
        and (not name.startswith(releases) or _UMLS_WANTED.search(name))
    ]


def is_prose_name(name: str) -> bool:
    return bool(_PROSE.search(name) or _DOCUMENT.search(name))


def prose_names(names: Sequence[str]) -> set[str]:
    """Text files may be articles where they are most of their folder; elsewhere they are notes.

    PDF and Word files are articles, unless they are a copy or a supplement of one in XML.
    """
    lead: Counter[str] = Counter()
    for name in names:
        lead[posixpath.dirname(name)] += 1 if is_prose_name(name) else -1
    texts = {name for name in names if _PROSE.search(name) and lead[posixpath.dirname(name)] > 0}
    packages = {posixpath.dirname(name) for name in names if name.endswith(".nxml")}  # PMC's.
    in_xml = {name.removesuffix(".xml") for name in names if name.endswith(".xml")}
    return texts | {
        name
        for name in filter(_DOCUMENT.search, names)
        if posixpath.dirname(name) not in packages and name.rpartition(".")[0] not in in_xml
    }


def printable(name: str) -> str:
    """A file's name may be any bytes, but the warehouse stores text."""
    return name.encode("utf-8", "backslashreplace").decode()
