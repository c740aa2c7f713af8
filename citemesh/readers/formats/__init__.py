"""One module per file format. The format of a file is told from its content."""

import importlib
import pkgutil
from functools import cache

from citemesh.errors import InputError
from citemesh.readers.format import Context, Format
from citemesh.readers.markup import root_tag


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
    root = root_tag(head)
    found = f"XML with the root <{root}>" if root else "this content"
    names = ", ".join(format_.name for format_ in known_formats())
    raise InputError(f"citemesh does not read {found}; give it one of: {names}")
