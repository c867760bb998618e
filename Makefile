PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: example setup test sanitize test-aarch64 lint fuzz mutants bench clean

example: setup
	mkdir -p build
	$(BIN)/schemeopt build examples/primes.scm -o build/primes
	build/primes 50

# Compiled in advance, since Python may be set not to keep its bytecode.
setup: $(INSTALLED)
	$(BIN)/python -m compileall -q schemeopt runtime/__init__.py templates/__init__.py

$(INSTALLED): setup.cfg pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

test: setup
	$(BIN)/pytest --numprocesses auto $(ARGS)

sanitize: setup
	$(BIN)/pytest --numprocesses auto -m sanitize $(ARGS)

test-aarch64: setup
	$(BIN)/pytest --numprocesses auto -m aarch64 $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python tests/check_runtime.py

fuzz: setup
	PYTHONPATH=tests $(BIN)/python -m fuzz $(ARGS)

mutants: setup
	PYTHONPATH=tests $(BIN)/python -m fuzz.mutants $(ARGS)

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +
