PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ENGINES ?= postgresql,mariadb,mysql,spark,trino,firebird,tsql,dbt
BENCH_ENGINES ?= postgresql,mariadb
DATA ?= ../shared/data/clean
LOWEST := $(VENV)/lowest
PYTEST_OPTIONS := -q -n 2 --dist loadgroup
PYTEST := $(BIN)/pytest $(PYTEST_OPTIONS)

.PHONY: demo test test-engines test-install test-lowest lint bench bench-accuracy examples

demo: $(VENV)/has-base
	@$(BIN)/nbsql demo

test: $(VENV)/has-test
	$(PYTEST)

test-engines: $(VENV)/has-engines
	$(BIN)/python tests/support/servers.py $(ENGINES) -- $(PYTEST) -m server

test-install: $(VENV)/has-lint
	PYTHON=$(abspath $(BIN))/python sh tests/support/install.sh
	$(BIN)/python tests/support/readme.py

# The oldest release of each dependency that pyproject.toml allows.
test-lowest: $(VENV)/has-lint
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -e '.[test,postgresql,mysql]'
	$(LOWEST)/bin/pytest $(PYTEST_OPTIONS)

lint: $(VENV)/has-lint $(VENV)/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-bench
	$(BIN)/python tests/support/servers.py $(BENCH_ENGINES) -- $(BIN)/python benchmarks/speed.py $(ONLY)

bench-accuracy: $(VENV)/has-bench
	$(BIN)/python benchmarks/accuracy.py $(DATA)

examples: $(VENV)/has-base
	for dialect in $$($(BIN)/python -c 'from nbsql.engines import engine_names; print(*engine_names())'); do \
	  $(BIN)/nbsql emit fit --dialect $$dialect --table lenses --target lens --id id \
	    --columns id:integer,age:text,prescription:text,astigmatic:text,tears:text,lens:text \
	    > docs/examples/$$dialect.sql || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra, so that `make demo` does not wait for the test tools.
$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.$(if $(filter base,$*),,[$*])'
	@touch $@
