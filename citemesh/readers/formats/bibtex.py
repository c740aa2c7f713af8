"""BibTeX and BibLaTeX, as reference managers and publishers export them."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from citemesh.readers import identifiers
from citemesh.readers.fields import Fields, build_record
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Author, Record, Rejection
from citemesh.readers.tagged import as_chosen
from citemesh.readers.text import decoded, head_text

_ENTRY = re.compile(r"(?<!\S)@[a-zA-Z]+\s*[{(][^,{}\n]{0,200},\s*[\w-]+\s*=")
_LATEX = re.compile(r"[\\{}~$]|--|``")
# Exporters leave these unescaped, and LaTeX would drop them, or all that follows a "%".
_BARE_SIGN = re.compile(r"(?<!\\)[%&#]|(?<!\S)~(?=\d)")


def recognises(head: bytes, context: Context) -> bool:
    text = head_text(head)
    found = _ENTRY.search(text)
    # A paper or a table may quote an entry, but does not open with one.
    return (
        found is not None
        and (
            context.suffix in (".bib", ".bibtex")
            or text.startswith(("@", "%"))
            or found.start() < 80
        )
        and not text.startswith("%PDF")
    )


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Rejection]:
    import bibtexparser
    from bibtexparser import model

    for name in ("bibtexparser", "pylatexenc"):  # What fails is reported below.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    lines = decoded(chunk.content).splitlines()
    library = bibtexparser.parse_string("\n".join(lines).replace("\xa0", " "))
    strings = {string.key: string.value for string in library.strings}
    for block in library.blocks:
        if isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
            # Exporters repeat keys and fields. The library leaves such an entry as it found it.
            block = block.ignore_error_block or block
            for field in getattr(block, "fields", ()):
                field.value = strings.get(
                    field.value, field.value.removeprefix('"').removesuffix('"')
                )
        if isinstance(block, model.ParsingFailedBlock):
            place = f"line {(block.start_line or 0) + 1}"
            yield Rejection(place, "the entry is cut short or its braces do not match; mend it")
        elif isinstance(block, model.Entry):
            tags: dict[str, list[str]] = {}
            for field in block.fields:
                name = field.key.upper().rsplit(maxsplit=1)[-1]  # A remark may stand before it.
                tags.setdefault(name, []).append(str(field.value))
            record = _record(block.key, tags)
            if context.options.columns:
                tags = {tag: [*map(_plain, values)] for tag, values in tags.items()}
            yield as_chosen(record, tags, context.options)


def _record(key: str, tags: dict[str, list[str]]) -> Record:
    def first(*names: str) -> str:
        return next((value for name in names for value in tags.get(name, ()) if value.strip()), "")

    def literal(*names: str) -> str:
        return re.sub(r"[\\{}]", "", first(*names))

    pmid = literal("PMID", "PUBMED_ID", "PUBMED-ID", "PUBMED", "PUBMEDID")
    if not pmid and literal("EPRINTTYPE").lower() in ("pubmed", "pmid"):
        pmid = literal("EPRINT")
    fields: Fields = {
        "id": [key],
        "pmid": [identifiers.parse_pmid(pmid)],
        "pmcid": [identifiers.parse_pmcid(literal("PMCID", "PMC"))],
        "doi": [literal("DOI")],
        "links": [[literal("URL"), literal("NOTE")]],
        "title": [": ".join(filter(None, (_plain(first("TITLE")), _plain(first("SUBTITLE")))))],
        "abstract": [_plain(first("ABSTRACT", "ABSTRACTNOTE"))],
        "journal": [_plain(first("JOURNAL", "JOURNALTITLE"))],
        "year": [identifiers.parse_year(first("YEAR", "DATE"))],
        "mesh": [_plain(first("MESH", "MESH_TERMS", "MESHTERMS"))],
        "authors": [[*_authors(first("AUTHOR"))]],
    }
    return build_record(fields, with_labels=True)


def _authors(names: str) -> Iterator[Author]:
    from bibtexparser.middlewares import names as bibtex_names

    for name in bibtex_names.split_multiple_persons_names(names):
        if name != "others":
            parts = bibtex_names.parse_single_name_into_parts(name, strict=False)
            last, fore = _plain(" ".join(parts.von + parts.last)), _plain(" ".join(parts.first))
            initials = "".join(word[0] for word in re.findall(r"[^\W\d]+", fore))
            yield Author(last, fore or None, initials or None)


def _plain(latex: str) -> str:
    if not _LATEX.search(latex):
        return latex.strip()
    latex = _BARE_SIGN.sub(lambda sign: "\u223c" if sign[0] == "~" else f"\\{sign[0]}", latex)
    if len(re.findall(r"(?<!\\)\$", latex)) % 2:  # A price, and not a formula.
        latex = re.sub(r"(?<!\\)\$", r"\\$", latex)
    try:
        return str(_converter().latex_to_text(latex)).strip()
    except LookupError, AttributeError, TypeError, RecursionError:  # A command lacks its arguments.
        return re.sub(r"\\[a-zA-Z]+|[\\{}]", "", latex).strip()


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    commands = latex2text.get_default_latex_context_db()
    signs = {"textless": "<", "textgreater": ">"}
    macros = [latex2text.MacroTextSpec(name, sign) for name, sign in signs.items()]
    commands.add_context_category("signs", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(commands)


FORMAT = Format("BibTeX", recognises, parse, looseness=1)
