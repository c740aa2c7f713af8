"""Reading a default model of an earlier format. It keeps its own SQL, and so its answers."""

from typing import Any

import pyarrow as pa

from citemesh.features.annotators import under_current_names

_OWN_FOLDS = pa.schema({"doc_id": pa.int64(), "fold": pa.int8(), "text_key": pa.int64()})


def migrate(card: dict[str, Any], definitions: dict[str, str], parts: dict[str, Any]) -> None:
    """In memory. The files stay as they are."""
    if card["format_version"] >= 2:
        return
    under_current_names(parts)
    # Its SQL names the sources and signals itself.
    card["pipeline"] = {"families": card["features"], "sources": [], "signals": []}
    settings = {
        name: card["settings"][name] for name in ("count_neighbours", "max_search_features")
    }
    parts |= {"model_settings": pa.Table.from_pylist([settings])}
    parts |= {"own_folds": _OWN_FOLDS.empty_table()}
    definitions["scores"] = "create view scores as from ranker_scores"
    definitions["stated_labels"] = (
        "create view stated_labels as "
        "select doc_id, label_id, true as applies, '' as statement from scores limit 0"
    )
    definitions["cited_training_papers"] = definitions.pop("cited_papers")
    for name, old, new in [
        ("neighbours", "getvariable('count_neighbours')", str(settings["count_neighbours"])),
        ("scored_documents", "documents.text_key,", "exact_text_key(title, abstract) as text_key,"),
    ]:
        definitions[name] = definitions[name].replace(old, new)
