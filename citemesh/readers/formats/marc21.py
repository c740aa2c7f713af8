"""MARC 21 in its exchange format, ISO 2709."""

from citemesh.readers import marc
from citemesh.readers.format import Format

FORMAT = Format("MARC", marc.is_binary, marc.parse, marc.split_binary)
