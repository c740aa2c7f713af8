"""Downloads from NLM and NIH into a warehouse. Whatever is there already is not fetched again."""

from citemesh.fetch.bulk_files import fetch_pubmed_files
from citemesh.fetch.choice import Choice
from citemesh.fetch.citations import fetch_cited, fetch_citing
from citemesh.fetch.client import FetchError
from citemesh.fetch.full_text import fetch_pmc
from citemesh.fetch.job import FetchReport
from citemesh.fetch.mesh import fetch_mesh
from citemesh.fetch.records import fetch_pubmed
from citemesh.fetch.sample import Sample, fetch_sample

__all__ = [
    "Choice",
    "FetchError",
    "FetchReport",
    "Sample",
    "fetch_cited",
    "fetch_citing",
    "fetch_mesh",
    "fetch_pmc",
    "fetch_pubmed",
    "fetch_pubmed_files",
    "fetch_sample",
]
