"""Where the services are, and how often each may be asked."""

import os
from typing import NamedTuple


class Service(NamedTuple):
    name: str
    variable: str  # The environment variable that overrides the address.
    default_address: str
    seconds_apart: float = 0.0
    passing_statuses: tuple[int, ...] = (408, 429)  # Besides those of server errors.
    absent_statuses: tuple[int, ...] = (404, 410)

    @property
    def address(self) -> str:
        return (os.environ.get(self.variable, "").strip() or self.default_address).rstrip("/") + "/"


# NCBI allows 3 requests a second, and 10 with a key. Asking at exactly that rate gets refusals.
EUTILS = Service(
    "NCBI E-utilities",
    "CITEMESH_EUTILS_URL",
    "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/",
    seconds_apart=0.37,
    passing_statuses=(400, 408, 429),  # A fault of the servers behind it comes as 400.
)
EUTILS_WITH_KEY = EUTILS._replace(seconds_apart=0.12)
PUBMED_FILES = Service(
    "PubMed's file server", "CITEMESH_PUBMED_FILES_URL", "https://ftp.ncbi.nlm.nih.gov/pubmed/"
)
MESH_FILES = Service(
    "MeSH's file server",
    "CITEMESH_MESH_URL",
    "https://nlmpubs.nlm.nih.gov/projects/mesh/",
    absent_statuses=(403, 404, 410),
)
PMC_BUCKET = Service(
    "PMC's open-data bucket", "CITEMESH_PMC_URL", "https://pmc-oa-opendata.s3.amazonaws.com/"
)
ICITE = Service("iCite", "CITEMESH_ICITE_URL", "https://icite.od.nih.gov/api/", seconds_apart=0.37)

SERVICES = (EUTILS, PUBMED_FILES, MESH_FILES, PMC_BUCKET, ICITE)


def ncbi_identity() -> dict[str, str]:
    """What NCBI asks programs to send. These values must reach no message, log or file."""
    given = {"api_key": os.environ.get("NCBI_API_KEY"), "email": os.environ.get("NCBI_EMAIL")}
    return {name: value.strip() for name, value in given.items() if value and value.strip()}
