# Each target sets up what it needs in .venv, so Python 3.11 or newer is all a fresh machine must have.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/core
	$(BIN)/jobsift analyze examples/ad.txt
	mkdir -p build
	$(BIN)/jobsift analyze examples/ads.csv -o build/results.parquet
	$(BIN)/jobsift report build/results.parquet --by sector -o build/report.html

test: .venv/test
	$(BIN)/python -m pytest

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/test: .venv/core
	$(BIN)/python -m pip install --quiet --no-compile -e ".[dev]"
	touch $@
