"""A label as people write it: a MeSH id, a name with its qualifiers, or any vocabulary's URI."""

import re
import unicodedata
from functools import lru_cache

from citemesh.readers.identifiers import parse_descriptor_ui
from citemesh.readers.items import Heading, Qualifier, tidy

URI_START = r"(?i:[a-z][a-z\d+.-]{0,20}://|(?:urn|info|ark):)"
_URI = re.compile(rf"\b{URI_START}[^\s<>]+")
# MeSH's qualifiers, with the retired ones that old records carry.
_QUALIFIERS = re.compile(
    "abnormalities|administration and dosage|adverse effects|agonists|analogs and derivatives|"
    "analysis|anatomy and histology|antagonists and inhibitors|biosynthesis|blood|blood supply|"
    "cerebrospinal fluid|chemical synthesis|chemically induced|chemistry|classification|"
    "complications|congenital|contraindications|cytology|deficiency|diagnosis|diagnostic imaging|"
    "diagnostic use|diet therapy|drug effects|drug therapy|economics|education|embryology|"
    "enzymology|epidemiology|ethics|ethnology|etiology|genetics|growth and development|history|"
    "immunology|injuries|innervation|instrumentation|isolation and purification|"
    "legislation and jurisprudence|manpower|metabolism|methods|microbiology|mortality|nursing|"
    "organization and administration|parasitology|pathogenicity|pathology|pharmacokinetics|"
    "pharmacology|physiology|physiopathology|poisoning|prevention and control|psychology|"
    "radiation effects|radiography|radionuclide imaging|radiotherapy|rehabilitation|secondary|"
    "secretion|standards|statistics and numerical data|supply and distribution|surgery|"
    "therapeutic use|therapy|toxicity|transmission|transplantation|trends|ultrasonography|"
    r"ultrastructure|urine|utilization|veterinary|virology|q\d{6,9}"
)
_ABBREVIATED_QUALIFIER = re.compile(r"[A-Za-z]{2}(?:$|,| \[)")  # Ovid's "Asthma/dt, th".
_DESCRIPTOR_UI = re.compile(r"\bD\d{6}(?:\d{3})?\b")


@lru_cache(maxsize=1 << 16)
def parse_heading(text: str, is_mesh: bool = False) -> Heading:
    """`is_mesh` says that the source gives only MeSH, so every slash starts a qualifier."""
    text = tidy(text)
    if found := _URI.search(text):
        return _from_uri(text, found)
    text = unicodedata.normalize("NFKC", text)
    is_major = "*" in text
    if descriptor_ui := parse_descriptor_ui(text.strip("*<> ")):
        return Heading(descriptor_ui, None, is_major)
    name, *rest = (part.strip() for part in text.split("/"))
    rest = [part for part in rest if part.strip("*")]
    if rest and not (is_mesh or _are_qualifiers(name, rest)):
        name, rest = text, []  # "HIV/AIDS" is one name.
    qualifiers = [Qualifier(None, part.strip("* "), "*" in part) for part in rest]
    name = name.strip("* ")
    # An id beside its name: "D006801:Humans", "Humans (D006801)".
    if found := _DESCRIPTOR_UI.search(name):
        return Heading(found[0], None, is_major, qualifiers)
    return Heading(None, name, is_major, qualifiers)


def parse_label_id(text: str) -> str | None:
    """A descriptor's id, or another vocabulary's URI."""
    text = text.strip("<> ")
    return parse_descriptor_ui(text) or (text if _URI.fullmatch(text) else None)


def _from_uri(text: str, found: re.Match[str]) -> Heading:
    """A name may stand beside it: "<URI> Name", "Name (URI)"."""
    before, uri, after = text[: found.start()], found[0], text[found.end() :]
    if before.endswith("(") and uri.endswith(")"):
        before, uri = before[:-1], uri[:-1]
    is_major = "*" in before + after
    if descriptor_ui := parse_descriptor_ui(uri.rstrip("*")):
        return Heading(descriptor_ui, None, is_major or uri.endswith("*"))
    return Heading(uri, f"{before} {after}".strip("*<>: ") or None, is_major)


def _are_qualifiers(name: str, parts: list[str]) -> bool:
    return bool(_DESCRIPTOR_UI.search(name)) or any(
        "*" in part
        or _QUALIFIERS.fullmatch(part.lower().replace("&", "and").rstrip("."))
        or (_ABBREVIATED_QUALIFIER.match(part) and not name.isupper())
        for part in parts
    )
