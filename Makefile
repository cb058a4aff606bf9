PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: setup demo test lint pytest test-live bench docs

setup: .venv/.installed

.venv/.installed: pyproject.toml .python-version constraints.txt
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/cdqi demo

test: setup
	$(MAKE) --no-print-directory --jobs 2 lint pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pytest: setup
	$(BIN)/pytest

# Calls the real providers whose keys are set, and costs money.
test-live: setup
	$(BIN)/pytest -m live

# Installs the peers into their own environment, and prints ratios.
bench: setup
	$(BIN)/python -m benchmarks.peers

docs: setup
	$(BIN)/typer cdqi.cli.main utils docs --name cdqi --output docs/commands.md
