"""MARCXML: one record, a collection, or a reply of OAI-PMH or SRU."""

from citemesh.readers import marc
from citemesh.readers.format import Format

FORMAT = Format("MARCXML", marc.is_xml, marc.parse, marc.split_xml)
