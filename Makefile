PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-fast check bench bench-model pins

install: .venv/installed

demo: .venv/installed
	@$(BIN)/mailbot demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto

test-fast: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto -m "not slow" $(addprefix tests/,reading orders ingest store accounts commands digest cli)

check: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --cache-dir .import_cache
	npm run --silent check

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

# Needs llama.cpp's llama-server. MODEL is a .gguf file, or a Hugging Face repository that has one.
MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct-GGUF
bench-model: .venv/installed-dev
	$(BIN)/python -m benchmarks.local_model "$(MODEL)" $(OPTIONS)

# Pins what is installed now. To move to newer versions, upgrade them in .venv first.
pins: .venv/installed-dev
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Return Watch needs Python 3.11 or newer: run make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --no-audit --no-fund
