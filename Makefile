PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test test-slow test-all lint constraints

demo: $(VENV)/.base
	@$(BIN)/hbrain demo
	@echo "To put hbrain on your PATH: . $(BIN)/activate"

test: $(VENV)/.dev
	$(BIN)/pytest -n auto -m "not slow"

# These fetch llama.cpp, PostgreSQL and MinIO from conda-forge, and a small LLM. The web page's need chromium on PATH.
test-slow: $(VENV)/.ocr
	$(BIN)/pytest -m slow

test-all: test test-slow

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what pyproject.toml has gained, for every platform, and keeps the other pins. It needs uv.
constraints:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("hbrain needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing hbrain into $(VENV). The first time takes a few minutes."
	$(INSTALL) .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[dev]"
	@touch $@ $(VENV)/.base

$(VENV)/.ocr: $(VENV)/.dev
	$(INSTALL) ".[dev,ocr]"
	@touch $@
