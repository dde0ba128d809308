PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --constraint constraints.txt --compile-bytecode

.PHONY: start test lock

start: .venv/installed-course
	$(BIN)/memorylab start $(ARGS)

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

# Pins every version, for every platform, with no download address.
lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra langchain --universal \
		--upgrade --python-version 3.14 --no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 14) <= sys.version_info < (3, 15) and "Memory Lab needs Python 3.11 to 3.14. Name one: make start PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/installed-course: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	rm -f $@ && touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[dev,langchain]'
	rm -f $@ && touch $@
