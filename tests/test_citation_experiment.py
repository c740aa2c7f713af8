import json
import random

import numpy as np
import polars as pl
import pytest
from articles import jats, section
from corpus import TOPICS, VOCABULARY, json_lines, labelled_records, mesh_xml

from citemesh.experiments.cells import Cells
from citemesh.experiments.papers.citation_contexts import score_tables
from citemesh.experiments.papers.citation_contexts.corpus import CitationStudySettings, read_corpora
from citemesh.experiments.papers.citation_contexts.features import Features
from citemesh.experiments.papers.citation_contexts.scores import Outcome
from citemesh.experiments.papers.citation_contexts.trials import Trials
from citemesh.experiments.running import Run
from citemesh.features.sealing import sealed_for
from citemesh.scoring.significance import bootstrap, wilcoxon
from citemesh.store import warehouse_file


def cited_corpus(count):
    """Abstracts that do not tell their topic, and a review that does."""
    rng = random.Random(0)
    records, remarks = labelled_records(count), []
    for record in records:
        remarks.append(f"{rng.choice(TOPICS[record['mesh'][0]].split(', '))} [{record['pmid']}]")
        record.update(title=f"Case {record['pmid']}", mesh=record["mesh"][:1], references=[])
        record["abstract"] = " ".join(rng.sample(["red", "green", "blue", "pink", "grey"], 2))
    return records, jats(section("Discussion", *remarks), range(1, count + 1), pmid=9000)


def numbers(tmp_path):
    frame = pl.read_parquet(tmp_path / "runs" / "citation-contexts" / "numbers.parquet")
    return {(row["table"], row["row"], row["column"]): row for row in frame.iter_rows(named=True)}


def test_the_experiment_finds_a_planted_gain(load, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("citemesh.runtime.tasks.count_cores", lambda: 1)
    records, review = cited_corpus(120)
    names = {ui: name for ui, name, _, _ in VOCABULARY}
    mti = "".join(f"{r['pmid']}|{names[r['mesh'][0]]}|C0000001|9\n" for r in records)
    load(mesh_xml(), json_lines(records), review, mti)
    outcome = cli("experiment citation-contexts --set top=2")
    assert outcome.status == 0 and "a gain" in outcome.out.splitlines()[1]
    found = numbers(tmp_path)
    assert {table for table, _, _ in found} >= {f"table_{n}" for n in (2, 3, 5, 6, 7, 8, 9, 10)}
    real, control = (
        found["table_6", row, "F"] for row in ("Citations", "Random citations (control)")
    )
    assert real["measured"] > 0.9 > 0.5 > control["measured"]
    assert (real["mark"], real["published"]) == ("‡", 0.582)
    assert found["table_10", "MTI", "F"]["measured"] == 1
    assert "has a body" in found["table_5", "SVM", "Full text F"]["reason"]
    page = (tmp_path / "runs" / "citation-contexts" / "report.html").read_text("utf-8")
    assert all(f'id="{name}"' in page for name in ("terms", "table_4", "figure_3", "figure_7"))
    assert ">table_" not in page
    baselines = {found[f"table_{n}", "Baseline", "F"]["measured"] for n in (6, 7, 8, 9)}
    assert len(baselines) == 1


def test_a_thin_corpus_says_what_it_cannot_support(load, cli, tmp_path):
    records, review = cited_corpus(9)
    load(json_lines(records))
    outcome = cli("experiment citation-contexts")
    assert outcome.status == 1 and "ingest JATS" in outcome.err
    load(review)
    assert cli("experiment citation-contexts").status == 0
    found = numbers(tmp_path)
    assert "9 labelled targets" in found["table_6", "Baseline", "F"]["reason"]
    assert "no thesaurus" in found["table_3", "Discussion", "Synonyms"]["reason"]
    assert found["table_3", "Discussion", "New"]["measured"] == 1


def test_held_out_labels_change_no_prediction(load, warehouse, tmp_path):

    def held_out():
        with warehouse_file.reading(warehouse.path) as database:
            corpus, _ = read_corpora(database, None, CitationStudySettings())
            run = Run(
                database, None, CitationStudySettings(), Cells(tmp_path, "0", is_fresh=True), None
            )
            with sealed_for(database, corpus.doc_ids) as sealed:
                trials = Trials(
                    run, corpus, Features(database, sealed, corpus, CitationStudySettings())
                )
                return corpus.doc_ids[corpus.is_held_out], trials.outcome(score_tables.BEST, True)

    records, review = cited_corpus(90)
    load(mesh_xml(), review, json_lines(records))
    pmids, before = held_out()
    (tmp_path / "input-2").write_text(
        json_lines(r | {"mesh": ["D900010"]} if r["pmid"] in pmids else r for r in records)
    )
    warehouse.ingest(tmp_path / "input-2")
    _, after = held_out()
    assert before.gold.any() and not after.gold.any()
    assert before.predicted.any() and np.array_equal(before.predicted, after.predicted)


def test_citation_families_train_and_predict(load, cli):
    records, review = cited_corpus(90)
    records = [record | {"title": f"Acetylsalicylic acid {record['pmid']}"} for record in records]
    load(mesh_xml(), json_lines(records), review.replace("<p>", "<p>Aspirin and "))
    families = "citation_stems,weighted_citation_stems,citation_synonyms"
    trained = cli(f"train --features {families} --learner svm --model cited --where 'pmid <= 70'")
    assert trained.status == 0, trained.err
    scored = cli("evaluate --model cited --where 'pmid > 70' --format json")
    assert scored.status == 0, scored.err
    assert json.loads(scored.out)["micro_f"] > 0.9  # The abstracts alone say nothing.


def test_scores_and_tests():
    gold, folds = np.tile([True, True, False], (10, 1)), np.arange(10)
    half = Outcome(gold, np.tile([True, False, False], (10, 1)), folds)
    whole = Outcome(gold, gold, folds)
    assert half.overall() == pytest.approx([1, 1 / 2, 2 / 3])
    assert wilcoxon(whole.by_fold(), half.by_fold()) == pytest.approx([1, 2 / 2**10, 2 / 2**10])
    assert bootstrap(half.counts(1), whole.counts(1))[2:] == pytest.approx((1 / 3, 1 / 3))
