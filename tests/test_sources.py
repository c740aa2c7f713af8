"""Folders, archives, compression and limits."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
import xlsxwriter
from corpus import article, article_set
from reading import fault, read, workbook

from citemesh.readers import limits, sources, units

XML = article_set(article(1)).encode()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


@pytest.fixture(params=["folder", "zip", "tar"])
def pack(request, write, tmp_path):
    def packed(members):
        if request.param == "folder":
            for name, content in members.items():
                write(f"in/{name}", content)
            return tmp_path / "in"
        return write("in", (zipped if request.param == "zip" else tarred)(members))

    return packed


def test_a_readme_is_skipped_and_a_note_is_rejected(warehouse, rows, pack):
    members = {"README.txt": b"About these", "a.xml": XML, "notes.txt": b"Ask about these"}
    report = warehouse.ingest(pack(members))
    assert rows("select pmid from documents") == [(1,)]
    assert ["notes.txt" in line and "a note" in line for line in report.rejections] == [True]


def test_a_folder_of_text_files_is_a_corpus(pack):
    members = {"README": b"About", "a.txt": b"One", "b.txt": b"Two", "~$a.xlsx": b"\0"}
    assert [record["own_id"] for record in read(pack(members))] == ["a", "b"]


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, lambda b: bz2.compress(b, 1)])
def test_any_compression(write, compress):
    assert len(read(write("a", compress(tarred({"a.xml": compress(XML)}))))) == 1
    assert "cut short" in fault(write("b", compress(XML)[:-9]))


def test_archives_nest_up_to_the_limit(write):
    content = workbook(Data=[["title"], ["One"]])
    for packer in (zipped, tarred, zipped):
        content = packer({"inner": content})
    assert len(read(write("a", content))) == 1
    assert "limit of 3" in fault(write("b", zipped({"inner": content})))


@pytest.mark.parametrize("packer", [zipped, tarred])
def test_members_are_never_written_under_their_names(tmp_path, write, monkeypatch, packer):
    monkeypatch.setattr(sources, "_HELD_BYTES", 10)
    monkeypatch.setattr(units, "_SMALL_FILE_BYTES", 10)
    inner = tarred({"a.txt": b"One", "b.txt": b"Two"})
    path = write("deep/a", packer({"../out.xml": XML, f"{tmp_path}/abs.xml": XML, "t": inner}))
    assert len(read(path)) == 4
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


@pytest.mark.parametrize("size", [600, 1024, 1100])
def test_a_cut_tar_archive_is_noticed_wherever_it_is_cut(write, size):
    assert "cut short" in fault(write("a.tar", tarred({"a.xml": XML, "b.xml": XML})[:size]))


def test_a_damaged_zip_member_does_not_stop_the_rest(warehouse, write, rows):
    content = bytearray(zipped({"a.xml": article_set(article(2)), "b.xml": XML}))
    content[50] ^= 0xFF
    report = warehouse.ingest(write("in.zip", bytes(content)))
    assert ["a.xml" in line for line in report.rejections] == [True]
    assert rows("select pmid from documents") == [(1,)]


def test_many_small_files_load_in_several_units(write, monkeypatch):
    monkeypatch.setattr(units, "_UNIT_FILES", 2)
    members = {f"{pmid}.xml": article_set(article(pmid)) for pmid in range(1, 6)}
    assert [record["pmid"] for record in read(write("a", zipped(members)))] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "packer",
    [
        gzip.compress,
        lambda content: zipped({"a.jsonl": content}),
        lambda content: gzip.compress(tarred({"a.jsonl": content})),
        lambda content: zipped({"[Content_Types].xml": b"", "xl/workbook.xml": content}),
    ],
)
def test_too_much_expansion_is_refused(write, monkeypatch, packer):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE_BYTES", 1 << 20)
    assert "200 times" in fault(write("a", packer(b'{"title": "T"}\n' + b" " * (3 << 20))))


LONG = "word " * 1_000_000


@pytest.mark.parametrize(
    "content",
    [
        lambda: article_set(article(1, abstract=LONG)),
        lambda: article(1, abstract=LONG),
        lambda: '{"title": "T"}\n' + json.dumps({"title": LONG}),
        lambda: json.dumps([{"title": LONG}]),
        lambda: 'title,abstract\nT,"' + LONG.replace(" ", "\n"),
        lambda: f"PMID- 1\nTI  - {LONG}",
        lambda: LONG,
    ],
)
def test_too_large_a_record_is_refused(write, monkeypatch, content):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1 << 20)
    assert "limit of 1 MB" in fault(write("a", content()))


@pytest.mark.parametrize(
    "content",
    [
        article_set(article(1, "<i>" * 300 + "</i>" * 300)),
        '{"title": "T"}\n{"title": ' + "[" * 200_000 + "}",
        '{"results": ' * 200_000,
    ],
    ids=["xml", "lines", "json"],
)
def test_too_deep_a_record_is_refused(write, content):
    assert "levels" in fault(write("a", content))


def test_a_stray_cell_far_away_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["title", "One"])
        sheet.write("ZZ100000", "x")
    assert "ZZ100000" in fault(tmp_path / "a.xlsx")
