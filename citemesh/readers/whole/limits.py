"""How large a PDF or Word file may be. Pictures take most of the bytes."""

from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context
from citemesh.runtime.errors import InputError

FILE_BYTES = 256 << 20
PAGES = 3000
CHARACTERS = 10_000_000


def whole_document(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    if not context.may_be_prose and context.suffix in (".pdf", ".docx"):
        raise InputError(
            "beside an article's XML, this is taken for a copy or a supplement; "
            "if it is an article of its own, name it on the command line"
        )
    content = stream.read(FILE_BYTES + 1)
    if len(content) > FILE_BYTES:
        raise InputError(
            f"the document is larger than the limit of {FILE_BYTES >> 20} MB; "
            "save it with smaller pictures, or as plain text"
        )
    yield Chunk(content)


def check_length(count_characters: int) -> None:
    if count_characters > CHARACTERS:
        raise InputError(
            f"the text is longer than the limit of {CHARACTERS:,} characters; "
            "give each work in it as a file of its own"
        )
