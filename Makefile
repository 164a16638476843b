PYTHON ?= python3
BIN := .venv/bin
SHEETS := $(wildcard static/css/*.css)
CSS := $(BIN)/css-beautify --indent-size 2 --space-around-combinator --end-with-newline

.PHONY: run install test lint format bench dump snapshots

run: install
	$(BIN)/redraft serve $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

dump: .venv/installed-dev
	$(BIN)/python -m tests.release.dumping

snapshots: .venv/installed-dev
	$(BIN)/python -m tests.release.interface

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check templates
	for sheet in $(SHEETS); do $(CSS) $$sheet | diff -u $$sheet - || exit; done
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/djangofmt templates
	$(CSS) --replace $(SHEETS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Redraft needs Python 3.11 to 3.14. Try: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Redraft and its libraries into .venv. This takes a minute or two, once."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
