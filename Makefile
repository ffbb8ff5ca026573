PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -q -n 2 --dist loadgroup
READY := $(VENV)/.ready

.PHONY: install demo test test-pgbouncer lint soak histories

install: $(READY)

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Interlock needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt -e ".[all]"
	@touch $@

demo: $(READY)
	$(BIN)/interlock demo

test: $(READY)
	$(PYTEST)

test-pgbouncer: $(READY)
	$(PYTEST) --pgbouncer

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: $(READY)
	$(BIN)/python -m tests.soak
	$(BIN)/python -m tests.soak.outage
	$(BIN)/python -m tests.soak.recovery

# Adds the histories that are missing from tests/histories. It never replaces one.
histories: $(READY)
	$(BIN)/pytest -q tests/record_histories.py
