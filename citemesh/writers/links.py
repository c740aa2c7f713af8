"""Where to read more about a heading or a paper."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote


def mesh_link(descriptor_ui: str) -> str:
    return f"https://meshb.nlm.nih.gov/record/ui?ui={quote(descriptor_ui)}"


def paper_link(paper: Mapping[str, Any]) -> str | None:
    if paper["pmid"]:
        return f"https://pubmed.ncbi.nlm.nih.gov/{paper['pmid']}/"
    return f"https://doi.org/{quote(paper['doi'])}" if paper["doi"] else None
