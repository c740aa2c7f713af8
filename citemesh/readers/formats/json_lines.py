"""One JSON object a line: citemesh's own format, and how Europe PMC and OpenAlex are harvested."""

import json
import re
from collections.abc import Iterator
from typing import Any

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Notice, Record, Rejection
from citemesh.readers.json_records import TOO_DEEP, records_from
from citemesh.readers.text import head_text, line_chunks
from citemesh.runtime.errors import InputError

_OBJECT_ON_A_LINE = re.compile(
    r"(?:(?:```|//|#)[^\r\n]*+\s++)*+\{[^\r\n]*\}[ \t]*[\r\n]\s*(?:[{`/#]|$)"
)


def recognises(head: bytes, context: Context) -> bool:
    return bool(_OBJECT_ON_A_LINE.match(head_text(head)))


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Notice | Rejection]:
    entries = (
        (number, _decoded(line, number))
        for number, line in enumerate(chunk.content, chunk.first_line)
        if not (line.isspace() or line.startswith(("```", "//", "#")))
    )
    return records_from(entries, context.options, chunk.first_line == 1)


def _decoded(line: str, number: int) -> Any:
    try:
        return json.loads(line)
    except RecursionError:
        raise InputError(f"line {number}: {TOO_DEEP}") from None
    except ValueError as error:
        cause = getattr(error, "msg", "a number is too long")
        raise InputError(
            f"line {number}: not valid JSON ({cause}); write one whole object a line"
        ) from None


FORMAT = Format("JSON Lines", recognises, parse, line_chunks, looseness=1)
