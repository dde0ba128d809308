PYTHON ?= python3
BIN := .venv/bin
# In this folder, pyenv's python3 obeys .python-version, and fails if pyenv lacks that version.
INSTALL := $(PYTHON) -c '' 2>/dev/null || cd /; $(PYTHON) "$(CURDIR)/install.py"
INSTALLED_FROM := pyproject.toml constraints.txt .python-version $(BIN)/python

.PHONY: start test lock

start: .venv/installed-course
	$(BIN)/memorylab start $(ARGS)

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

# Pins every version, for every platform, with no download address. ARGS=--upgrade takes the latest.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra langchain --extra agents --universal \
		--python-version $$(cat .python-version) --no-header --no-annotate --quiet \
		--output-file constraints.txt $(ARGS)

# No recipe: a .venv whose Python is gone then counts as out of date.
$(BIN)/python:

$(BIN)/uv:
	@$(INSTALL)

.venv/installed-course: $(INSTALLED_FROM)
	@$(INSTALL)
	@rm -f $@ && touch $@

.venv/installed-dev: $(INSTALLED_FROM)
	@$(INSTALL) dev langchain agents
	@rm -f $@ && touch $@
