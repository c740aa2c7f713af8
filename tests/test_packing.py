import json
import shutil
import zipfile
from pathlib import Path

import pytest

import citemesh
from citemesh.model import packed


@pytest.fixture
def file(trained, cli):
    assert cli("pack model.zip", *trained.options).status == 0
    return Path("model.zip")


def repack(file, change_card=None, **extra):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["card.json"] = json.dumps(json.loads(members["card.json"]) | (change_card or {}))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | extra).items():
            archive.writestr(name, content)


def test_a_packed_model_predicts_the_same_without_a_warehouse(trained, file, cli, tmp_path):
    records = trained.test_records[:10]
    assert citemesh.load_model(file).predict(records) == trained.model.predict(records)
    assert "Asthma" in cli("predict --model model.zip --text 'Asthma and wheeze'").out
    assert [path.name for path in tmp_path.iterdir()] == ["model.zip"]


def test_a_model_of_another_kind_is_packed_whole(trained, cli, tmp_path):
    model = trained.warehouse.train("pmid <= 60", "mine", features="default", top=3)
    assert list(tmp_path.glob("mine/*/tables/*"))
    cli("pack mine.zip --model mine")
    records = trained.test_records[:10]
    assert citemesh.load_model("mine.zip").predict(records) == model.predict(records)


def test_members_stay_inside_a_folder_that_is_removed(file, tmp_path, monkeypatch):
    repack(file, **{"../stray": "x", f"{tmp_path}/stray": "x"})
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    with packed.unpacked(file) as folder:
        written = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert [path.name for path in written if folder not in path.parents] == ["model.zip"]
    assert list((tmp_path / "temp").iterdir()) == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-999]), "not a whole packed model"),
        (lambda file: file.write_bytes(bytes(99) + file.read_bytes()[99:]), "is damaged"),
        (lambda file: repack(file, {"format_version": 99}), "written by a newer citemesh"),
        (lambda file: repack(file, {"kind": "novel"}), "written by a newer citemesh"),
        (lambda file: repack(file, {"files": {"lost.npy": 1}}), "lost.npy is missing"),
        (lambda file: repack(file, {"files": {"../card.json": 1}}), "lies outside"),
        (lambda file: repack(file, zeros=bytes(60 << 20)), "over 100 times its size"),
    ],
)
def test_an_unusable_file_gets_one_line(file, cli, spoil, cause):
    spoil(file)
    outcome = cli("predict --model model.zip --text asthma")
    assert cause in outcome.err and outcome.err.count("\n") == 1


def test_a_newer_models_folder_is_refused(trained, cli):
    card = Path(shutil.copytree(trained.model.path, "model"), "card.json")
    card.write_text('{"format_version": 99}')
    assert "written by a newer citemesh" in cli("predict --model model --text asthma").err


def test_packing_overwrites_only_a_packed_model(trained, file, cli, write):
    assert cli("pack model.zip", *trained.options).status == 0
    notes = write("notes.txt", "keep")
    assert "not a packed model" in cli("pack notes.txt", *trained.options).err
    assert notes.read_text() == "keep"
