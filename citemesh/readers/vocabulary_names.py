"""What a vocabulary is called."""

import re

_ENDING = re.compile(
    r"(?:[-_. ](?:gz|xz|bz2|[ct]sv|txt|ttl|n3|nt|rdf|xml|owl|obo|skos|en|eng|english|v?\d+))+$"
)


def vocabulary_name(file_name: str) -> str:
    """Its file's name, less format, language and version: "yso" for YSO-en-2017.tsv.gz."""
    return re.sub(r"[\W_]+", "-", _ENDING.sub("", file_name.lower())).strip("-") or "vocabulary"
