import re
from pathlib import Path

import pytest
from cited_corpus import cited  # noqa: F401

COOKBOOK = (Path(__file__).parents[1] / "docs/how-to/cookbook.md").read_text("utf-8")
RECIPES = dict(re.findall(r"### (.*?)\n.*?```sql\n(.*?)```", COOKBOOK, re.DOTALL))


@pytest.fixture(scope="module")
def stocked(trained, cited):  # noqa: F811
    trained.model.store_predictions(cited, "trial", "pmid between 301 and 360", threshold=0.05)
    return cited


@pytest.mark.parametrize("question", RECIPES)
def test_each_question_of_the_cookbook_finds_an_answer(stocked, question):
    assert len(stocked.sql(RECIPES[question]))
