"""Annif, trained and run on the same documents and vocabulary as citemesh."""

import json
from dataclasses import dataclass
from pathlib import Path

import polars as pl

import citemesh
from benchmarks.harness import Run, timed
from benchmarks.peers import programs_of

_URI = "http://id.nlm.nih.gov/mesh/"
_SHARED = "language=en\nanalyzer=snowball(english)\nlimit=100\n"
_PROJECTS = {
    "parabel": "backend=omikuji",
    "bonsai": "backend=omikuji\nngram=2\nmin_df=3\ncluster_balanced=False\ncluster_k=100\n"
    "max_depth=3",
    "mllm": "backend=mllm",
    "ensemble": "backend=ensemble\nsources=bonsai:4,mllm:1",
}
_PUNKT_FILES = ["collocations.tab", "sent_starters.txt", "abbrev_types.txt", "ortho_context.tab"]
_TEXTS = """
    select
        doc_id,
        regexp_replace(concat_ws(' ', title, abstract), '\\s+', ' ', 'g') as text,
        list(descriptor_ui order by descriptor_ui) as headings
    from documents inner join headings using (doc_id)
    where {where} group by doc_id, text order by md5(doc_id::varchar)
"""
_CONCEPTS = """
    select
        descriptor_ui,
        name,
        array(select term from concept_terms where concept_id = descriptor_ui and not is_preferred),
        array(
            select related_id from concept_relations
            where concept_id = descriptor_ui and relation = 'parent'
        )
    from mesh_descriptors
"""


@dataclass
class Annif:
    folder: Path

    def configure(self, vocabulary: str) -> None:
        (self.folder / "test").mkdir(parents=True)
        sections = (
            f"[{name}]\nname={name}\nvocab={vocabulary}\n{_SHARED}{rest}\n"
            for name, rest in _PROJECTS.items()
        )
        (self.folder / "projects.cfg").write_text("\n".join(sections))
        # Stands in for NLTK's sentence model, which is a download.
        punkt = self.folder / "nltk" / "tokenizers" / "punkt_tab" / "english"
        punkt.mkdir(parents=True)
        for name in _PUNKT_FILES:
            (punkt / name).touch()

    def prepare(self, warehouse: citemesh.Warehouse, train_where: str, test_where: str) -> None:
        """Write Annif's input files for MeSH. This is not timed."""
        self.configure("mesh")
        with (self.folder / "mesh.ttl").open("w", encoding="utf-8") as skos:
            skos.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
            for ui, name, terms, parents in warehouse.sql(_CONCEPTS).rows():
                facts = [
                    f"skos:prefLabel {json.dumps(name)}@en",
                    *(f"skos:altLabel {json.dumps(term)}@en" for term in terms),
                    *(f"skos:broader <{_URI}{parent}>" for parent in parents),
                ]
                skos.write(f"<{_URI}{ui}> a skos:Concept ; {' ; '.join(facts)} .\n")
        with (self.folder / "train.tsv").open("w", encoding="utf-8") as corpus:
            for _, text, headings in warehouse.sql(_TEXTS.format(where=train_where)).rows():
                corpus.write(f"{text}\t{' '.join(f'<{_URI}{ui}>' for ui in headings)}\n")
        for doc_id, text, _ in warehouse.sql(_TEXTS.format(where=test_where)).rows():
            (self.folder / "test" / f"{doc_id}.txt").write_text(text, "utf-8")

    @property
    def _environment(self) -> dict[str, str]:
        return {"NLTK_DATA": str(self.folder / "nltk")}

    def run(self, command: str) -> Run:
        program = programs_of("annif") / "annif"
        return timed(
            program, *command.split(), "-v", "ERROR", cwd=self.folder, env=self._environment
        )

    def train_ensemble(self) -> list[Run]:
        return [self.run("train bonsai train.tsv"), self.run("train mllm train.tsv -d 2000")]

    def server(self, address: str, workers: int) -> tuple[list[object], Path, dict[str, str]]:
        """The command, folder and variables that serve it as in production, with gunicorn."""
        options = f"--bind {address} --workers {workers} --timeout 600 --log-level warning"
        command = [programs_of("annif") / "gunicorn", "annif:create_app()", *options.split()]
        command += ["--worker-class", "uvicorn.workers.UvicornWorker"]
        production = {"ANNIF_CONFIG": "annif.default_config.ProductionConfig"}
        return command, self.folder, self._environment | production

    def suggestions(self) -> pl.DataFrame:
        """doc_id, descriptor_ui, score and rank, as `annif index` left them."""
        rows = [
            (
                int(file.stem),
                line.split()[0][1:-1].removeprefix(_URI),
                float(line.split()[-1]),
                rank,
            )
            for file in (self.folder / "test").glob("*.annif")
            for rank, line in enumerate(file.read_text("utf-8").splitlines(), 1)
        ]
        return pl.DataFrame(rows, ["doc_id", "descriptor_ui", "score", "rank"], orient="row")

    def model_folders(self) -> list[Path]:
        """What the ensemble needs in order to run."""
        data = self.folder / "data"
        return [data / "vocabs", data / "projects" / "bonsai", data / "projects" / "mllm"]
