"""Splits, comparisons and their statistics."""

import json

import numpy as np
import polars as pl
import pytest
from corpus import VOCABULARY, json_lines, labelled_records, mesh_xml

from citemesh.runtime.errors import CitemeshError
from citemesh.scoring.measures import macro_f
from citemesh.scoring.significance import paired_bootstrap, randomisation_test


def test_a_split_is_frozen_and_keeps_duplicates_together(load, warehouse, sql_rows, cli):
    records = labelled_records(50)
    load(json_lines(records + [{**r, "pmid": r["pmid"] + 100, "year": 2020} for r in records]))
    assert warehouse.split("Mine", dev=0.2, test=0.1).row(0)[2:] == (70, 20, 10)
    assert cli("split late --by DATE").status == 0
    assert sql_rows("select count(distinct (split, part, doc_id % 100)) from splits") == [(100,)]
    years = sql_rows("""
        select min(year), max(year) from splits inner join documents using (doc_id)
        where split = 'late' and doc_id < 100 group by part order by all
    """)
    assert years[0][1] <= years[1][0] <= years[1][1] <= years[2][0]
    tested = "select doc_id from splits where split = 'mine' and part = 'test' and doc_id < 100"
    before = sql_rows(tested)
    assert sorted(before)[:2] == [(1,), (12,)]  # From md5, so the same in every release.
    load(json_lines(labelled_records(30, first_pmid=51, seed=1)))
    assert "frozen" in cli("split mine").err
    assert sql_rows(tested) == before
    assert "cannot name a split" in cli("split ../up").err
    assert "leave some for training" in cli("split big --dev 0.9").err


def test_a_comparison_uses_dev_unless_told_otherwise(load, warehouse, write, cli):
    load(mesh_xml(), json_lines(labelled_records(200)))
    warehouse.split("s", dev=0.3, test=0.1)
    blind = "select doc_id, term as feature, 1 as value from tokens where term in ('rats', 'dose')"
    warehouse.train(model="weak", split="s", top=5, features=write("blind.sql", blind))
    warehouse.train(model="strong", split="s", top=4)
    found = json.loads(cli("compare weak strong --format json").out)
    assert (found["count_documents"], found["count_headings"]) == (60, 4)
    assert 0 < found["micro_f"]["low"] < found["micro_f"]["gain"] < found["micro_f"]["high"]
    saved = [row["errors_saved"] for row in found["by_heading"]]
    assert saved == sorted(saved, reverse=True)
    shown = cli("compare strong weak --split s:test").out
    assert "20 test documents of the split s" in shown
    assert "strong is better" in shown
    assert "was trained on" in cli("compare weak strong --split s:train").err


@pytest.mark.parametrize(
    "text",
    [
        '{"pmid": 301, "headings": [{"ui": "D900003"}, {"name": "Nonsense"}]}\n'
        '{"id": "302", "headings": []}\n',
        "\ufeffOur run\r\nPMID;Heading\r\n301;asthma\r\n\r\n301;Nonsense\r\n301;ASTHMA\r\n302;\r\n",
        "pmid\tlabels\n301\t<http://id.nlm.nih.gov/mesh/D900003>|Nonsense\n302\t\n999\tLung\n",
        "pmid,labels\n3.01E+02,\"['Nonsense', 'D900003']\"\n\uff13\uff10\uff12,n/a\n",
        "pmid,headings\n301,Nonsense; asthma.\n302,\n",
        '{"documents": [{"pmid": "301", "labels": ["D900003", "D1"]}, {"pmid": 302, "labels": []},'
        '{"pmid": null, "id": "303", "labels": ["D1"]}]}',
    ],
)
def test_either_side_may_be_a_file_of_another_system(trained, write, text):
    first, second = trained.test_records[:2]
    gold = write("gold.jsonl", json_lines([first, second]))
    ui, name = next(entry[:2] for entry in VOCABULARY if entry[0] == first["mesh"][0])
    text = text.replace("D900003", ui).replace("asthma", name).replace("ASTHMA", name.upper())
    found = trained.warehouse.compare(write("theirs.csv", text), gold, "pmid > 300")
    count_gold = len(first["mesh"] + second["mesh"])
    assert (found.count_documents, found.count_uncovered) == (2, 58)
    assert found.micro_f[:2] == pytest.approx((2 / (2 + count_gold), 1))


def test_a_model_equals_its_own_output_on_the_documents_outside_training(trained, cli):
    cli("predict --where 'pmid > 250' -o own.csv", *trained.options)
    found = trained.warehouse.compare("default", "own.csv")
    assert (found.count_documents, found.micro_f.low, found.micro_f.high) == (60, 0, 0)
    assert "undecided" in found.verdict


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pmid,b\n1,2\n", "not a file of predictions"),
        ("{", "cannot be read"),
        ('{"pmid": 1, "ui": "D1"}\n\n{"pmid": 2,}', "line 3 column 11"),
        ("pmid,ui\n301,D1\n#REF!,D1\n", "row 3: '#REF!' is not a PMID"),
        ("pmid,ui\n301,D1\n,D2\n", "row 3: headings have no `pmid`"),
        ("pmid,ui\n9999,D1\n", "covers none"),
    ],
)
def test_a_wrong_file_is_named(trained, write, text, cause):
    with pytest.raises(CitemeshError, match=f"theirs.*{cause}"):
        trained.warehouse.compare(trained.model, write("theirs.csv", text))


def test_the_interval_is_paired_and_as_wide_as_theory_says():
    gold = pl.DataFrame({"doc_id": range(1000), "descriptor_ui": "right"})

    def right_below(limit):
        is_right = pl.col("doc_id") < limit
        return gold.with_columns(descriptor_ui=is_right.replace_strict({True: "right", False: "x"}))

    found = paired_bootstrap(gold, right_below(500), right_below(550))
    half_width = 1.96 * np.sqrt(0.05 * 0.95 / 1000)  # Unpaired, it would be three times that.
    assert found == pytest.approx((0.5, 0.55, 0.05 - half_width, 0.05 + half_width), abs=0.002)


def test_macro_f_and_the_randomisation_test():
    assert macro_f(np.array([[0.29, 0.654], [0.5, 0.654]])) == pytest.approx(0.4925, abs=1e-4)
    scores = np.full((5, 2), 0.5)
    assert randomisation_test(scores, scores) == 1
    assert randomisation_test(scores, scores + 0.1) == pytest.approx(2 / 2**5, abs=0.01)
