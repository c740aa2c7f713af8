"""What runs in a worker process. Each kind of work answers many requests at once."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from citemesh.api.records import records_from
from citemesh.vocabulary.uris import uri_of
from citemesh.web.projects import Project, Projects

Entry = str | dict[str, Any]
Wanted = tuple[list[Entry], int, float]  # The texts, a limit and a threshold.


def describe(projects: Projects, project_ids: Sequence[str | None]) -> list[list[dict[str, Any]]]:
    """For each id, that project. For None, all of them."""
    return [
        [_description(*pair) for pair in (projects if name is None else [(name, projects[name])])]
        for name in project_ids
    ]


def _description(project_id: str, project: Project) -> dict[str, Any]:
    vocabulary = {
        "vocab_id": project.card["trained_on"].get("vocabulary", "mesh").lower(),
        "languages": ["en"],
        "size": project.model.terms["is_preferred"].sum(),
        "loaded": True,
    }
    return {
        "project_id": project_id,
        "name": project_id,
        "language": "en",
        "backend": {"backend_id": "citemesh"},
        "vocab": vocabulary,
        "vocab_language": "en",
        "is_trained": True,
        "modification_time": project.card.get("trained_at"),
        "metadata_fields": ["title"],
    }


def suggest(
    projects: Projects, requests: Sequence[Wanted], project_id: str
) -> list[list[list[dict[str, Any]]]]:
    """For each request and each of its texts, the results as Annif gives them."""
    texts, limits, thresholds = zip(*requests, strict=True)
    project = projects[project_id]
    notations = project.vocabulary().notations
    batches = project.predict_records(
        [*itertools.chain(*texts)],
        limit=max(1, *limits),
        threshold=min(thresholds),
        with_details=False,
    )
    found = defaultdict(list)
    for batch in batches:
        ui = pl.col("descriptor_ui")
        uris = uri_of(ui).fill_null(ui).alias("uri")
        rows = batch.suggestions.select("doc_id", ui, uris, "name", "score").rows()
        for doc_id, concept, uri, label, score in rows:
            hit = {"uri": uri, "label": label, "notation": notations.get(concept), "score": score}
            found[doc_id].append(hit)
    doc_ids = itertools.count(1)
    return [
        [
            [hit for hit in found[doc_id][:limit] if hit["score"] >= threshold]
            for doc_id in itertools.islice(doc_ids, len(entries))
        ]
        for entries, limit, threshold in requests
    ]


def predict(
    projects: Projects, requests: Sequence[list[Entry]], project_id: str, **choices: Any
) -> list[list[dict[str, Any]]]:
    """For each request, the lines of `predict --format jsonl`."""
    project = projects[project_id]
    if choices["explain"] is None:
        choices["explain"] = project.model.can_explain
    lines = iter(project.predict([*itertools.chain(*requests)], **choices))
    replies = [[*itertools.islice(lines, len(entries))] for entries in requests]
    for entries, reply in zip(requests[1:], replies[1:], strict=True):
        for number, (record, line) in enumerate(zip(records_from(entries), reply, strict=True), 1):
            if not (record.own_id or record.pmid or record.pmcid or record.doi):
                line["id"] = str(number)  # Its place in its own request.
    return replies
