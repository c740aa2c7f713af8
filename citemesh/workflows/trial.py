"""Whether a feature, a signal or a source of candidates helps the default model."""

import tempfile
from dataclasses import replace
from pathlib import Path

from citemesh.model.folder import read_model
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files, warehouse_file
from citemesh.store.selection import select_documents
from citemesh.workflows.compare import Comparison, Side, compare
from citemesh.workflows.train import Recipe, train

MOST_DOCUMENTS = 5000


def try_out(warehouse: Path, recipe: Recipe, progress: Progress) -> Comparison:
    """Train a quick model with the recipe's additions and one without, and keep neither.

    Of a sample of the labelled documents, a quarter is held back to compare them on.
    """
    if not (recipe.features or recipe.signals or recipe.candidates):
        raise InputError("there is nothing to try; give --features, --signals or --candidates")
    with warehouse_file.reading(warehouse) as database:
        doc_ids = select_documents(database, recipe.where, labelled=True)
        script = sql_files.script("evaluation/trial_sample")
        [(has_abstracts, last_key)] = database.rows(
            script, [MOST_DOCUMENTS], selected_documents=doc_ids
        )
    sample = [f"({recipe.where}\n)"] * bool(recipe.where) + ["abstract is not null"] * has_abstracts
    where = " and ".join([*sample, f"text_key <= {last_key or 0}"])
    recipes = {
        "with it": replace(recipe, where=f"{where} and text_key % 4 > 0", is_fast=True),
        "without": Recipe(f"{where} and text_key % 4 > 0", is_fast=True),
    }
    with tempfile.TemporaryDirectory(prefix="citemesh-") as folder:
        sides = []
        for name, each in recipes.items():  # The user's first, as that is the one that can fail.
            train(warehouse, each, Path(folder, name), progress, is_recorded=False)
            sides.append(Side(f"the model {name}", read_model(Path(folder, name))))
        with warehouse_file.reading(warehouse) as database:
            held_back = f"{where} and text_key % 4 = 0"
            return compare(database, (sides[1], sides[0]), held_back, None, progress)
