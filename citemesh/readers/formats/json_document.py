"""JSON that is not one object a line: a list, BioASQ's files, a page of a service's results.

BioASQ's training set is one list of over 20 GB, so the list is streamed. ijson cannot do it: it
refuses BioASQ's trailing commas and the NaN that Python writes, and knows no line numbers.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from citemesh.readers import limits
from citemesh.readers.format import CHUNK_BYTES, Chunk, Context, Format
from citemesh.readers.items import Notice, Record, Rejection
from citemesh.readers.json_records import LIST_KEYS, TOO_DEEP, is_page, records_from
from citemesh.readers.text import as_text, head_text, in_chunks
from citemesh.runtime.errors import InputError

_OPENING = re.compile(r"""(?:\[\s*)*\{\s*(?:["'}]|$)|\[\s*\]\s*$""")
_NEXT_SIGN = re.compile(r"[^\s,]")  # Commas tell nothing, and BioASQ's may trail.
_DECODER = json.JSONDecoder()

Entry = tuple[int, Any, int]  # Line, value, size.


def recognises(head: bytes, context: Context) -> bool:
    return bool(_OPENING.match(head_text(head)))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    chunks = in_chunks(_StreamedJson(as_text(stream)).entries(), lambda entry: entry[2])
    return (Chunk(entries, number) for number, entries in enumerate(chunks, 1))


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Notice | Rejection]:
    entries = ((line, value) for line, value, _ in chunk.content)
    return records_from(entries, context.options, chunk.first_line == 1)


class _StreamedJson:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        # BioASQ's file of 2013 opens in a way that is not JSON.
        self._text = re.sub(r"^\{'articles'=", '{"articles":', stream.read(CHUNK_BYTES))
        self._at, self._line = 0, 1

    def entries(self) -> Iterator[Entry]:
        try:
            while self._peek():
                yield from self._container()
        except RecursionError:
            raise InputError(f"line {self._line}: {TOO_DEEP}") from None

    def _container(self) -> Iterator[Entry]:
        if self._take("["):
            while not self._take("]"):
                yield self._value()
        elif self._take("{"):
            yield from self._members()
        else:
            raise self._malformed("Expecting an object or a list")

    def _members(self) -> Iterator[Entry]:
        line, size, members, has_list = self._line, 0, dict[str, Any](), False
        while not self._take("}"):
            key = self._value()[1]
            if not (isinstance(key, str) and self._take(":")):
                raise self._malformed("Expecting a key and ':'")
            if key in LIST_KEYS and self._peek() in ("[", "{") and is_page(members):
                has_list = True
                yield from self._container()
            else:
                _, members[key], value_size = self._value()
                size += value_size + len(key)
                limits.check_record_size(size, f"the record at line {line}")
        if not (has_list and is_page(members)):
            yield line, members, size

    def _value(self) -> Entry:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                may_go_on = "Unterminated" in error.msg or error.pos > len(self._text) - 16
                if not (may_go_on and self._read_more()):
                    self._move_to(error.pos)
                    raise self._malformed(error.msg) from None
            except ValueError:
                raise self._malformed("a number is too long") from None
            else:
                if end < len(self._text) - 16 or not self._read_more():  # A number may go on.
                    entry = self._line, value, end - self._at
                    limits.check_record_size(entry[2], f"the record at line {self._line}")
                    self._move_to(end)
                    return entry

    def _peek(self) -> str:
        while not (found := _NEXT_SIGN.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def _take(self, sign: str) -> bool:
        is_there = self._peek() == sign
        self._at += is_there
        return is_there

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        limits.check_record_size(held, f"the record at line {self._line}")
        if more := self._stream.read(max(CHUNK_BYTES, held)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _malformed(self, cause: str) -> InputError:
        rest = self._text[self._at :].strip()
        if "Unterminated" in cause or (len(rest) < 16 and not rest.endswith(("}", "]"))):
            return InputError(
                f"the JSON is cut short at line {self._line} ({cause}); export or download it again"
            )
        return InputError(f"the JSON is malformed at line {self._line} ({cause}); correct it there")


FORMAT = Format("JSON", recognises, parse, split, looseness=2)
