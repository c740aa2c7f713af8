VERSION := $(shell cat .python-version)
# pyenv, uv, Homebrew and the distributions all install Python under this name.
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install
VENV := .venv/python-$(VERSION)
# The oldest client that must be able to read a warehouse.
OLD_DUCKDB := .venv/duckdb-1.4

.PHONY: demo test lint

demo: .venv/demo-installed
	$(BIN)/citemesh demo

test: .venv/dev-installed $(OLD_DUCKDB)/installed
	CITEMESH_OLD_DUCKDB="$(CURDIR)/$(OLD_DUCKDB)" $(BIN)/python -m pytest -n auto --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint sql

$(VENV):
	@$(PYTHON) -c '' 2>/dev/null || { echo "citemesh needs Python $(VERSION): get it from python.org, or with 'uv python install $(VERSION)' or 'pyenv install $(VERSION)'" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/%-installed: pyproject.toml $(VENV)
	$(INSTALL) --quiet --editable ".[$*]"
	touch $@

$(OLD_DUCKDB)/installed: $(VENV)
	$(INSTALL) --quiet --upgrade --no-deps --target $(OLD_DUCKDB) "duckdb==1.4.*"
	touch $@
