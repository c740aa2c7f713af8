"""One module per file format. The format of a file is told from its content."""

import importlib
import pkgutil
import re
from functools import cache

from citemesh.readers.format import Context, Format
from citemesh.readers.markup import root_tag
from citemesh.readers.text import head_text
from citemesh.runtime.errors import InputError


@cache
def known_formats() -> list[Format]:
    modules = (module.name for module in pkgutil.iter_modules(__path__, f"{__name__}."))
    formats = (importlib.import_module(name).FORMAT for name in modules)
    return sorted(formats, key=lambda format_: format_.looseness)


def detect_format(head: bytes, context: Context) -> Format:
    if not head.strip():
        raise InputError("the file is empty; export or download it again")
    for format_ in known_formats():
        if format_.recognises(head, context):
            return format_
    raise InputError(_why_unknown(head, context))


def _why_unknown(head: bytes, context: Context) -> str:
    root = root_tag(head)
    text = head_text(head)
    if re.match(r"\s*<[a-z]+:(//|[^\s<>]+>)", text) and not root:
        return "it opens with a URI; write a vocabulary as <uri>, a tab and a label on each line"
    if text.startswith("<") and not root:
        return "the XML is cut short or malformed before its first element; download it again"
    if context.suffix == ".txt" and not context.may_be_prose and not root:
        return (
            "a text file among files of other kinds is taken for a note; "
            "if it is an article, name it on the command line"
        )
    if text.startswith(("```", "//", "/*")):
        return "it opens with a code fence or a comment; remove what stands round the data"
    found = f"XML with the root <{root}>" if root else "this content"
    names = ", ".join(sorted((format_.name for format_ in known_formats()), key=str.lower))
    return f"citemesh does not read {found}; give it one of: {names}"
