"""One article as plain text. Almost anything is text, so most of this is about what to refuse."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from citemesh.readers.fields import record_from_text
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record
from citemesh.readers.text import decoded, head_text
from citemesh.runtime.errors import InputError

_MARKUP_OR_BINARY = re.compile(r"\A(?:<[!?a-zA-Z]|\{|```|%PDF|\ufffd)|[\x00-\x08\x0e-\x1a]")
_TEXT_EXPORTS = {
    "Cochrane": r"(?m)^Record #\d+ of \d+\s+ID: ",
    "EBSCO": r"(?m)^Record: \d+\s+(?:Title|Authors?):",
    "Embase": r"(?m)^RECORD \d+\s+TITLE$",
    "EndNote": r"(?m)^(?:%0 \w|Reference Type: .*\nRecord Number: )",
    "Ovid": r"(?m)^<\d+(?:\. ?)?>\s*\n(?:[A-Z]{2} +- |[A-Z][\w ]+\n +\S)",
    "ProQuest": r"(?m)^_{20,}\s[\s\S]*^ProQuest document ID:",
    "RefWorks": r"(?m)^RT [A-Z].*(?:\n[A-Z][A-Z\d] .*){2}",
    "Scopus": r"(?m)\AScopus\s+EXPORT DATE:|^SOURCE: Scopus$",
    "Web of Science": r"(?m)^(?:FN (?:Clarivate|Thomson|ISI)|PT [A-Z]\n[A-Z]{2} )",
}
_OTHER_THINGS = {
    r"\A(?:(?:PMID:?\s*)?(?:\d++|PMC\d++|\S*?10\.\d+/[^\s,;]++)(?:[\s,;]+|\Z))++\Z": (
        "it is a list of identifiers; download their records with `citemesh fetch pubmed`"
    ),
    r"(?s)\A\d+[.:] .*?\bPMID: \d+.*?\n\d+[.:] ": (
        'it is PubMed\'s display of several records; save them in the format "PubMed"'
    ),
    r"(?m)^(?:\.I \d+$|\*NEWRECORD)": (
        "it is OHSUMED or another tagged format that citemesh does not read; export RIS or CSV"
    ),
    **{
        pattern: f"it is {exporter}'s text export of records; export RIS or CSV"
        for exporter, pattern in _TEXT_EXPORTS.items()
    },
    r"(?m)^(?:PMID- *\d|(?:TY|TI|AB|ER|MH)  - )": (
        "it is a piece of a MEDLINE or RIS file; export the file again"
    ),
    r"(?i)\A\W*(?:(?:http\S* |error:? )?[45]\d\d\W+"
    r"(?:not found|forbidden|bad |internal|service|too )"
    r"|error\s*[\]:]|version https://git-lfs)": (
        "it is a message that a failed download left; download the data again"
    ),
}


def recognises(head: bytes, context: Context) -> bool:
    return (
        context.may_be_prose
        and context.suffix in (".txt", ".text", "")
        and not _MARKUP_OR_BINARY.search(head_text(head))
    )


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    text = re.sub(r"\r\n?|[\v\x85\u2028\u2029]", "\n", decoded(chunk.content)).strip()
    start = text[:20_000]
    for pattern, fault in _OTHER_THINGS.items():
        if re.search(pattern, start):
            raise InputError(fault)
    # Dots may lead from a table of contents to its page numbers.
    if 2 * sum(map(str.isalpha, start)) < len(re.sub(r"(?:\. ?){3,}|\s+", "", start)):
        raise InputError("it is mostly digits and signs, not prose; if a table, name it .csv")
    own_id = PurePath(context.file_name.removesuffix(".gz")).stem if context.suffix else None
    yield record_from_text(text)._replace(own_id=own_id)


FORMAT = Format("plain text (.txt)", recognises, parse, looseness=9)
