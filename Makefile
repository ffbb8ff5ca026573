PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -q -n 3 --dist loadgroup
READY := $(VENV)/.ready
# The peers are dependencies of the benchmarks alone.
BENCH := $(VENV)/bench
# The tests start hundreds of processes, which would each compile the package.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo docs test test-slow test-pgbouncer lint test-install soak histories snapshots check-queries
.PHONY: test-live fuzz bench bench-crowd bench-faults bench-scale bench-waiting bench-console bench-grounding
.PHONY: bench-gateway

define MAKE_VENV
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Interlock needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
endef

install: $(READY)

$(READY): pyproject.toml requirements-dev.txt
	$(MAKE_VENV)
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt -e ".[all]"
	@touch $@

# Only what the demo needs. Python compiles the modules that are used, when they are.
$(BIN)/interlock: pyproject.toml
	$(MAKE_VENV)
	@echo "Installing Interlock into $(VENV). This takes half a minute, the first time only."
	$(BIN)/python -m pip install --no-compile --disable-pip-version-check -c requirements-dev.txt -e ".[embedded]"

demo: $(BIN)/interlock
	$(BIN)/interlock demo

test: $(READY)
	$(PYTEST) -m "not slow"

# These need the whole machine. Under load, workflow tasks time out or are overtaken.
ALONE := tests/soak tests/worker/test_floods.py
test-slow: $(READY)
	$(PYTEST) -m slow $(addprefix --ignore=,$(ALONE))
	$(BIN)/pytest -q -m slow $(ALONE)

test-pgbouncer: $(READY)
	$(PYTEST) -m "not slow" --pgbouncer

# PYTHON is the one to install on.
test-install: $(READY)
	$(BIN)/python -m tests.install $(PYTHON)

# The first use downloads a model and converts it.
test-live: $(READY)
	$(BIN)/python -m tests.live $(ARGS)

fuzz: $(READY)
	$(BIN)/python -m pip install --quiet -r tests/fuzz/requirements.txt
	$(BIN)/python -m tests.fuzz $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A broken link fails it.
docs: $(READY)
	$(BIN)/zensical build --strict --clean

soak: $(READY)
	$(BIN)/python -m tests.soak
	$(BIN)/python -m tests.soak.outage
	$(BIN)/python -m tests.soak.recovery
	$(BIN)/python -m tests.soak.pauses
	$(BIN)/python -m tests.soak.chats
	$(BIN)/python -m tests.soak.canaries
	RACES=500 $(BIN)/pytest -q -s tests/runs/test_interrupts.py -k races

# Adds the histories that are missing from tests/histories. It never replaces one.
histories: $(READY)
	$(BIN)/pytest -q tests/record_histories.py

# Adds to tests/snapshots what is new in the public surface, and writes the state diagram and the
# generated reference again.
snapshots: $(READY)
	$(BIN)/python -m tests.surface
	$(BIN)/python -m tests.diagram
	$(BIN)/python -m tests.reference

# Needs prometheus on PATH.
check-queries: $(READY)
	$(BIN)/python deploy/check_queries.py

$(BENCH)/.ready: pyproject.toml benchmarks/requirements.txt
	$(PYTHON) -m venv $(BENCH)
	$(BENCH)/bin/python -m pip install --quiet -r benchmarks/requirements.txt -e ".[embedded]"
	@touch $@

bench: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.peers --plot $(BENCH)/speed.svg $(ARGS)

bench-crowd: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.crowd $(ARGS)

bench-faults: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.faults $(ARGS)

bench-scale: $(BENCH)/.ready
	$(BENCH)/bin/python -m benchmarks.scale $(ARGS)

bench-waiting: $(READY)
	$(BIN)/python -m benchmarks.waiting $(ARGS)

bench-gateway: $(READY)
	$(BIN)/python -m benchmarks.gateway $(ARGS)

bench-grounding: $(READY)
	$(BIN)/python -m benchmarks.grounding

bench-console: $(READY)
	$(BIN)/python -m benchmarks.feed
	$(BIN)/python -m benchmarks.pages
