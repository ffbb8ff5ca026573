PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -q -n 3 --dist loadgroup
READY := $(VENV)/.ready
# The peers are dependencies of the benchmarks alone.
BENCH := $(VENV)/bench
# The tests start hundreds of processes, which would each compile the package.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-slow test-pgbouncer lint test-install soak histories snapshots check-queries
.PHONY: bench bench-faults bench-scale bench-console

install: $(READY)

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Interlock needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt -e ".[all]"
	@touch $@

demo: $(READY)
	$(BIN)/interlock demo

test: $(READY)
	$(PYTEST) -m "not slow"

test-slow: $(READY)
	$(PYTEST) -m slow

test-pgbouncer: $(READY)
	$(PYTEST) -m "not slow" --pgbouncer

# PYTHON is the one to install on.
test-install: $(READY)
	$(BIN)/python -m tests.install $(PYTHON)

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

# Adds to tests/snapshots what is new in the public surface, and redraws the state diagram.
snapshots: $(READY)
	$(BIN)/python -m tests.surface
	$(BIN)/python -m tests.diagram

# Needs prometheus on PATH.
check-queries: $(READY)
	$(BIN)/python deploy/check_queries.py

$(BENCH)/.ready: pyproject.toml benchmarks/requirements.txt
	$(PYTHON) -m venv $(BENCH)
	$(BENCH)/bin/python -m pip install --quiet -r benchmarks/requirements.txt -e ".[embedded]"
	@touch $@

bench: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.peers --plot $(BENCH)/speed.svg $(ARGS)

bench-faults: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.faults $(ARGS)

bench-scale: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.scale $(ARGS)

bench-console: $(READY)
	$(BIN)/python -m benchmarks.feed
	$(BIN)/python -m benchmarks.pages
