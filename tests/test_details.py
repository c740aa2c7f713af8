"""Major topics, qualifiers, publication types and supplementary concepts, end to end."""

import csv
import gzip
import io
import json
import random
from dataclasses import replace

import lxml.html
import polars as pl
import pytest
import python_calamine as calamine
from conftest import Trained
from corpus import TOPICS, article, article_set, json_lines, labelled_records, mesh_xml
from fake_services import THIS_YEAR
from test_medline_lists import QUALIFIERS, SUPPLEMENT

import citemesh
from citemesh.api.records import records_from
from citemesh.features.inputs import of_records
from citemesh.indexer.settings import FAST
from citemesh.model.packed import unpacked
from citemesh.readers.batches import to_batch
from citemesh.scoring.details import measure_details
from citemesh.store.database import Database

ASTHMA, INSULIN = "D900003", "D900005"
ANGLES = {
    ("Q000188", "drug therapy"): "tablets prescribed daily",
    ("Q000235", "genetics"): "alleles inherited mutation",
    ("Q000175", "diagnosis"): "screening detected biopsy",
}
DRUGS = {f"C90000{n}": name for n, name in enumerate(["zorbamab", "QX-41", "flimazole"], 1)}
TRIAL = "Randomized Controlled Trial"
TEXT = {
    "title": "Asthma in patients",
    "abstract": "Randomized to placebo or vexotide. Tablets prescribed daily for wheeze, inhaler "
    "and airway.",
}


def medline(record, rng, is_whole=True):
    """Only the topic is major, and words tell its qualifier. A named drug is always listed."""
    (ui, name), words = rng.choice([*ANGLES.items()])
    is_trial, drug = rng.random() < 0.4, rng.choice([*DRUGS])
    text = f"{record['abstract']} {words} {DRUGS[drug]}" + " randomized placebo" * is_trial
    if not is_whole:
        return article(record["pmid"], record["title"], text, record["mesh"])
    qualifier = f'<QualifierName UI="{ui}" MajorTopicYN="Y">{name}</QualifierName>'
    headings = "".join(
        f'<MeshHeading><DescriptorName UI="{one}"/>{qualifier * (one in TOPICS)}</MeshHeading>'
        for one in record["mesh"]
    )
    types = "".join(
        f"<PublicationType>{one}</PublicationType>"
        for one in ["Journal Article", *[TRIAL] * is_trial]
    )
    return article(
        *(record["pmid"], record["title"], text),
        in_article=f"<PublicationTypeList>{types}</PublicationTypeList>",
        in_citation=f'<ChemicalList><Chemical><NameOfSubstance UI="{drug}">{DRUGS[drug]}'
        f"</NameOfSubstance></Chemical></ChemicalList><MeshHeadingList>{headings}</MeshHeadingList>",
    )


def mesh_with_allowed():
    """Diabetes may have only genetics, though the records give it the others too."""

    def allowing(mesh, ui, allowed):
        entries = "".join(
            f"<AllowableQualifier><QualifierUI>{ui}</QualifierUI><String>{name}</String>"
            "</AllowableQualifier>"
            for ui, name in allowed
        )
        tag = f"<DescriptorUI>{ui}</DescriptorUI>"
        return mesh.replace(
            tag, f"{tag}<AllowableQualifiersList>{entries}</AllowableQualifiersList>"
        )

    mesh = allowing(mesh_xml(), "D900004", [*ANGLES][1:2])
    return allowing(allowing(mesh, ASTHMA, ANGLES), "D900002", ANGLES)


def supplement():
    """Vexotide is in no record."""
    mapping = f"<HeadingMappedToList><DescriptorUI>*{INSULIN}</DescriptorUI></HeadingMappedToList>"
    entry = SUPPLEMENT.replace("zorbamab", "vexotide").replace("C900001", "C900009")
    return entry.replace("</SupplementalRecord>", f"{mapping}</SupplementalRecord>")


@pytest.fixture(scope="module")
def detailed(tmp_path_factory):
    """Half of its training records come from a source that has only bare headings."""
    folder, rng = tmp_path_factory.mktemp("detailed"), random.Random(0)
    records = labelled_records(480)
    private = [
        {"id": f"grant-{n}", "title": f"Zork {n}", "abstract": record["abstract"], "mesh": mesh}
        for n, record in enumerate(labelled_records(12, seed=3))
        for mesh in [["*Asthma/genetics", *["*D900009/diagnosis"] * (n == 0)]]
    ]
    files = {
        "mesh.xml": mesh_with_allowed(),
        "supp.xml": supplement(),
        "qual.xml": QUALIFIERS,
        "whole.xml": article_set(*(medline(record, rng) for record in records[200:])),
        "bare.xml": article_set(*(medline(record, rng, False) for record in records[:200])),
        "private.jsonl": json_lines(private),
    }
    for name, content in files.items():
        (folder / name).write_text(content)
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([folder / name for name in files])
    model = warehouse.train("doc_id <= 440", fast=True)
    return Trained(warehouse, model, records[440:], ("--warehouse", warehouse.path))


def names(entries):
    return [entry["name"] for entry in entries]


def test_a_text_gets_all_four_kinds(detailed):
    (document,) = detailed.model.predict(TEXT, explain=True)
    headings = {heading["name"]: heading for heading in document["headings"]}
    asthma, humans = headings["Asthma"], headings["Humans"]
    assert (asthma["major"], humans["major"], humans["qualifiers"]) == (True, False, [])
    (qualifier,) = asthma["qualifiers"]
    assert (qualifier["ui"], qualifier["name"]) == ("Q000188", "drug therapy")
    # Were the bare records wrong examples, it would be near a half.
    assert 0.7 < qualifier["score"] <= asthma["score"]
    assert "tablets" in qualifier["reason"] and "title" in asthma["major_reason"]
    assert names(document["publication_types"]) == [TRIAL]
    (concept,) = document["concepts"]
    assert concept["ui"] == "C900009" and "“vexotide”" in concept["reason"]


def test_only_allowed_qualifiers_are_suggested(detailed):
    texts = [f"Diabetes, glucose and pancreas\n{words}" for words in ANGLES.values()]
    found = [
        [name for heading in document["headings"] for name in names(heading["qualifiers"])]
        for document in detailed.model.predict(texts)
    ]
    assert found[1] == ["genetics"] and {*found[0], *found[2]} <= {"genetics"}


def test_a_concept_is_found_however_its_code_is_written(detailed):
    texts = ["Asthma and QX41", "Asthma and qx 41", "Asthma and QX-410", ""]
    found = [names(document["concepts"]) for document in detailed.model.predict(texts)]
    assert found == [["QX-41"], ["QX-41"], [], []]


def test_a_concept_that_only_its_own_record_lists_flatters_no_estimate(warehouse, load):
    def listing(record):
        name = f"drug{record['pmid']}x"
        chemical = f'<NameOfSubstance UI="C{record["pmid"]:06}">{name}</NameOfSubstance>'
        headings = "".join(
            f'<MeshHeading><DescriptorName UI="{ui}"/></MeshHeading>' for ui in record["mesh"]
        )
        return article(
            *(record["pmid"], record["title"], f"{record['abstract']} {name}"),
            in_citation=f"<ChemicalList><Chemical>{chemical}</Chemical></ChemicalList>"
            f"<MeshHeadingList>{headings}</MeshHeadingList>",
        )

    load(article_set(*map(listing, labelled_records(70))))
    card = warehouse.train(fast=True).card
    assert "concepts" in card["pipeline"]["details"] and "concepts" not in card["details"]


def test_a_named_concept_brings_its_descriptors_to_the_shortlist(detailed):
    model = detailed.model.model
    records = to_batch((0, record) for record in records_from(TEXT))["record"]
    with model.batch(of_records(records, 1), "shortlist") as batch:
        proposed = batch.query("from proposed_labels inner join labels using (label_id)")
    assert INSULIN in proposed["descriptor_ui"]


def test_one_text_at_a_time_gives_the_same_and_stays_planned(detailed, monkeypatch):
    model, records = citemesh.load_model(detailed.model.path), [TEXT, *detailed.test_records[:3]]
    alone = [model.predict(record)[0] for record in records[:-1]]
    statements = []

    def noting(run):
        return lambda self, sql, *rest: statements.append(sql) or run(self, sql, *rest)

    with monkeypatch.context() as patch:
        for name in ("execute", "arrow", "small_arrow"):
            patch.setattr(Database, name, noting(getattr(Database, name)))
        alone += model.predict(records[-1])
    assert [sql for sql in statements if not sql.startswith("execute ")] == ["begin", "rollback"]
    for one, other in zip(alone, detailed.model.predict(records), strict=True):
        assert names(one["concepts"]) == names(other["concepts"])
        assert [h["qualifiers"] for h in one["headings"]] == [
            [
                entry | {"score": pytest.approx(entry["score"], abs=1e-3)}
                for entry in h["qualifiers"]
            ]
            for h in other["headings"]
        ]


def test_an_excluded_heading_takes_its_details_along(detailed):
    (batch,) = detailed.model.predict_records(TEXT, exclude=["Asthma"])
    assert ASTHMA not in batch.details["descriptor_ui"] and TRIAL in batch.details["name"]
    assert "concepts" not in detailed.model.predict(TEXT, with_details=False)[0]


def test_every_format_has_them(detailed, cli, write, tmp_path):
    path = write("text.jsonl", json_lines([TEXT]))
    for format_name in ("table", "table --explain", "ris", "medline", "html"):
        out = cli(f"predict --format {format_name}", path, *detailed.options).out
        assert "*Asthma/drug therapy" in out and TRIAL in out and "vexotide" in out
    rows = csv.DictReader(io.StringIO(cli("predict --format csv", path, *detailed.options).out))
    assert rows.fieldnames[:6] == ["id", "pmid", "ui", "name", "score", "warning"]
    (row,) = (row for row in rows if row["name"] == "Asthma")
    cells = [row[name] for name in ("major", "qualifiers", "qualifier_uis", "concept_uis")]
    assert cells == ["true", "drug therapy", "Q000188", "C900009"]
    cli("predict -o out.xlsx", path, *detailed.options)
    book = calamine.CalamineWorkbook.from_path(tmp_path / "out.xlsx")
    sheet = dict(
        zip(*book.get_sheet_by_name("Articles", load_merged_cells=False).to_python(), strict=True)
    )
    assert "*Asthma/drug therapy" in sheet["Suggested headings"]
    assert sheet["Suggested publication types"] == TRIAL
    assert "Asthma/drug therapy" in [
        row[3] for row in book.get_sheet_by_name("Reasons", load_merged_cells=False).to_python()
    ]


def test_stored_predictions_have_them(detailed):
    detailed.model.store_predictions(detailed.warehouse, "plain", "pmid > 470")
    detailed.model.store_predictions(detailed.warehouse, "why", "pmid > 470", explain=True)
    counts = detailed.warehouse.sql("""
        select count(distinct doc_id), count(qualifiers[1].reason) > 0 from predictions
        where major and len(concepts) = 1 group by set_name order by set_name
    """)
    assert counts.rows() == [(10, False), (10, True)]


def test_evaluate_and_the_card_give_figures(detailed, cli):
    # The bare records among these count for headings alone.
    line = "evaluate --where 'pmid > 440 or pmid < 9' --allow-training-documents --format json"
    details = json.loads(cli(line, *detailed.options).out)["details"]
    assert details.keys() == detailed.model.card["details"].keys() and len(details) == 4
    for kind in ("major", "qualifiers", "publication_types"):
        assert details[kind]["count_documents"] == 40 and details[kind]["micro_f"] > 0.7
    assert "heading and qualifier pairs" in cli("card", *detailed.options).out
    assert "major topics" in cli("evaluate --where 'pmid > 470'", *detailed.options).out


def test_a_document_without_the_detail_can_still_get_it_wrong():
    columns = ["doc_id", "kind", "descriptor_ui", "code"]
    gold = [(1, "major", None, None), (1, "major", "D1", "*"), (2, "major", None, None)]
    suggested = [(doc_id, "major", "D1", "*") for doc_id in (1, 2, 3)]
    frames = (pl.DataFrame(rows, columns, orient="row") for rows in (gold, suggested))
    scores = measure_details(*frames, ["major", "concepts"])
    assert [*scores] == ["major"]
    assert (scores["major"]["micro_precision"], scores["major"]["micro_recall"]) == (0.5, 1)


def test_pack_keeps_no_pair_of_one_private_document(detailed, cli, tmp_path):
    assert cli("pack model.zip", *detailed.options).status == 0
    parts = detailed.model.model.parts
    lone = pl.DataFrame(parts["labels"]).filter(descriptor_ui="D900009")["label_id"].item()
    with unpacked(tmp_path / "model.zip") as folder:
        for name in ("qualifier_counts", "qualifiable_counts"):
            assert lone in parts[name]["label_id"].to_pylist()
            assert lone not in pl.read_parquet(next(folder.rglob(f"{name}.parquet")))["label_id"]
    packed = citemesh.load_model("model.zip")
    flags = packed.model.parts["qualifier_flags"]
    assert flags.shape[0] == len(packed.model.training_documents)
    assert lone not in flags.indices // 128
    assert names(packed.predict(TEXT)[0]["publication_types"]) == [TRIAL]
    measured_on = packed.evaluate(detailed.warehouse, "pmid > 470").measured_on
    assert "no longer knows 12 of its training documents" in str(measured_on)


def test_what_is_not_learned_is_left_out(trained, detailed):
    (document,) = trained.model.predict(TEXT)
    assert "concepts" not in document and "major" not in document["headings"][0]
    settings = replace(FAST, descriptors_only=True)
    model = detailed.warehouse.train("pmid between 201 and 260", "bare", settings)
    assert "details" not in model.card and "concept_phrases" not in model.model.parts


def test_the_page_has_a_count_and_contents_that_lead_to_each_document(trained, cli):
    page = lxml.html.fromstring(
        cli("predict --where 'pmid > 357' --format html", *trained.options).out
    )
    assert "for 3 documents" in page.text_content()
    assert page.xpath("//nav/a/@href") == [f"#{name}" for name in page.xpath("//article/@id")]
    assert len(page.xpath("//article")) == 3


def test_fetch_mesh_brings_qualifiers_and_concepts_once(nlm, cli, rows):
    assert "no supplementary concepts of" in cli("fetch mesh").err
    folder = "mesh/MESH_FILES/xmlmesh"
    nlm.files[f"{folder}/qual{THIS_YEAR}.xml"] = QUALIFIERS.encode()
    nlm.files[f"{folder}/supp{THIS_YEAR}.gz"] = gzip.compress(SUPPLEMENT.encode())
    assert cli("fetch mesh").out.count("1 fetched") == 2
    assert rows("select name, edition from qualifiers") == [("drug therapy", THIS_YEAR)]
    assert rows("select term from concept_terms where concept_id = 'C900001'") == [("zorbamab",)]
    nlm.requests.clear()
    assert cli("fetch mesh").out.count("1 already here") == 3 and nlm.requests == []
