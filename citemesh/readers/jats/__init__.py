"""The parts of a JATS article. `formats/jats.py` puts them together."""
