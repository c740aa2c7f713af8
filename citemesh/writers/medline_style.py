"""A document's suggestions as MEDLINE writes them, for any model and for reviewed records."""

from collections.abc import Mapping
from typing import Any

# The lists that a document has besides its headings, and what one entry of each is called.
LISTS = {"concepts": "concept", "publication_types": "publication type"}


def heading_text(heading: Mapping[str, Any]) -> str:
    """Such as *Asthma/drug therapy, where the star marks a major topic."""
    names = [heading["name"], *(entry["name"] for entry in heading.get("qualifiers") or ())]
    return "*" * bool(heading.get("major")) + "/".join(names)
