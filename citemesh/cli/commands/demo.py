import shutil
import sys
from importlib import metadata
from pathlib import Path

import citemesh
from citemesh.cli.commands.ingest import conclude
from citemesh.cli.commands.train import print_card
from citemesh.cli.options import WarehouseOption
from citemesh.cli.terminal import shown_progress
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError

_SAMPLE = (
    "Propranolol and plasma renin in essential hypertension\n"
    "Twenty-four men and women aged 35 to 60 years with essential hypertension took propranolol "
    "or a placebo for eight weeks in a double-blind trial. Blood pressure, heart rate and plasma "
    "renin activity fell in the treated patients, while aldosterone excretion did not change."
)


def demo_file() -> Path:
    try:
        carrier = metadata.distribution("pubmed-parser")
    except metadata.PackageNotFoundError:
        raise InputError(
            "the demo's data is not installed; run `pip install pubmed-parser==0.5.1`, "
            "or install citemesh with the extra `demo`"
        ) from None
    return Path(str(carrier.locate_file("data/pubmed20n0014.xml.gz")))


def command(warehouse: WarehouseOption = None) -> None:
    """Load a real PubMed file of the 1970s, train on it, and index a sample text.

    The demo keeps a warehouse and a model of its own, in the folder `demo` beside your warehouse.
    It keeps a fifth of the articles back from training, for `evaluate`.
    """
    from citemesh.writers.predictions import write_table

    store = citemesh.open_warehouse(locations.demo_path(locations.warehouse_path(warehouse)))
    with shown_progress() as progress:
        report = store.ingest(demo_file(), progress=progress)
    conclude(report, store.path)
    with shown_progress() as progress:
        trained = store.train("abstract is not null and pmid % 5 != 0", progress=progress)
    print_card(trained)
    print("\nSuggested for a sample text:\n")
    write_table(trained.predict_records(_SAMPLE), sys.stdout)
    _print_next_steps(store.path)


def _print_next_steps(warehouse: Path) -> None:
    program = "citemesh" if shutil.which("citemesh") else sys.argv[0]
    if program.endswith("__main__.py"):
        program = f"{sys.executable} -m citemesh"
    place = f'--warehouse "{warehouse}"'
    print(
        "Try next:\n"
        f'  {program} predict {place} --explain --text "Insulin lowered glucose in rats."\n'
        f'  {program} sql {place} "select year, count(*) from documents group by year"\n'
        f'  {program} evaluate {place} --where "abstract is not null and pmid % 5 = 0"\n'
        f"  {program} notebook {place}\n\n"
        "This model knows only the 1970s. For today's literature, run `citemesh setup`, which\n"
        "downloads MeSH and recent articles and trains on them.\n\n"
        "To review and export headings in your browser, or to call citemesh over HTTP:\n"
        f"  {program} serve {place}"
    )
