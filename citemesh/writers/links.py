"""Where to read more about a heading or a paper."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from citemesh.vocabulary.uris import MESH_PREFIX, concept_uri


def concept_link(concept_id: str) -> str | None:
    """None for a label that has no page, such as a plain name."""
    uri = concept_uri(concept_id) or ""
    if uri == MESH_PREFIX + concept_id:
        return f"https://meshb.nlm.nih.gov/record/ui?ui={concept_id}"
    is_page = uri.lower().startswith(("http://", "https://"))
    return quote(uri, safe="%/:?#[]@!$&'()*+,;=") if is_page else None


def mesh_link(descriptor_ui: str) -> str:
    return concept_link(descriptor_ui) or ""


def paper_link(paper: Mapping[str, Any]) -> str | None:
    if paper["pmid"]:
        return f"https://pubmed.ncbi.nlm.nih.gov/{paper['pmid']}/"
    return f"https://doi.org/{quote(paper['doi'])}" if paper["doi"] else None
