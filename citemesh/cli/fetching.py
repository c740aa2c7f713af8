"""What `fetch` and `setup` share: spans of numbers, NLM's notice and the report."""

import re
from typing import TYPE_CHECKING

from citemesh.cli.terminal import notice
from citemesh.runtime.errors import InputError
from citemesh.writers.plain_text import print_table

if TYPE_CHECKING:
    from citemesh.fetch import FetchReport

# NCBI requires that programs which use its services show their users where its terms are.
NLM_NOTICE = (
    "Data courtesy of the U.S. National Library of Medicine, which does not endorse citemesh. "
    "NCBI's disclaimer and copyright notice apply: https://www.ncbi.nlm.nih.gov/home/about/policies/"
)
_SHOWN = 5


def parse_span(option: str, text: str) -> range:
    found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-\u2013:]\s*(\d{1,4})\s*)?", text)
    span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
    if not span:
        raise InputError(f"{option} {text!r} is not a number or a span; write it as FIRST-LAST")
    return span


def shown_size(count_bytes: float) -> str:
    if count_bytes >= 1e9:
        return f"{count_bytes / 1e9:,.1f} GB"
    return f"{max(count_bytes / 1e6, 1):.0f} MB"


def print_report(report: FetchReport) -> None:
    if report.citers:
        print_table(["doc_id", "citers known", "records held", "full texts held"], report.citers)
        print()
    for label, tally in report.tallies.items():
        parts = [f"{tally.wanted:,} wanted", f"{tally.held:,} already here"]
        if report.is_dry_run:
            size = f" (about {shown_size(tally.due_bytes)})" if tally.due_bytes else ""
            parts.append(f"{tally.due:,} to ask for{size}")
        else:
            parts.append(f"{tally.fetched:,} fetched")
        if absent := tally.unavailable:
            names = ", ".join(absent[:_SHOWN]) + (", ..." if len(absent) > _SHOWN else "")
            parts.append(f"{len(absent):,} not available ({names})")
        print(f"{label}: {', '.join(parts)}")
    for note in report.notes:
        notice(note)
    for fault in report.faults[:_SHOWN]:
        notice(f"incomplete: {fault}")
    if len(report.faults) > _SHOWN:
        notice(f"incomplete: and {len(report.faults) - _SHOWN:,} more")
    if report.is_dry_run:
        notice("This was a dry run: nothing was downloaded or changed")
