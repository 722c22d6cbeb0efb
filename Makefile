PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ENGINES ?= postgresql,mariadb,mysql,spark,trino,clickhouse,firebird,tsql,dbt
BENCH_ENGINES ?= postgresql,mariadb
DATA ?= ../shared/data/clean
# These lean hardest on libraries. LOWEST_TESTS=tests runs the whole suite.
LOWEST_TESTS ?= tests/files/test_frames.py tests/files/test_output.py tests/present/test_report.py

# Without bytecode, every process that a test starts would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-engines test-stand-ins test-install test-lowest lint
.PHONY: environments bench bench-accuracy examples

demo: $(VENV)/has-base
	@$(BIN)/nbsql demo

test: $(VENV)/has-test
	$(BIN)/pytest -q -n 2 --dist loadgroup

# A third worker runs while the others wait for a server.
# PyMySQL reads every trusted certificate for each connection, and these servers need none.
test-engines: $(VENV)/engines/ready
	$(<D)/bin/python tests/support/servers.py $(ENGINES) -- \
	  env SSL_CERT_FILE=/dev/null $(<D)/bin/pytest -q -n 3 --dist loadgroup -m server

# The imports fail where the tests would skip. One process runs them, so each stand-in starts once.
test-stand-ins: $(VENV)/stand-ins/ready
	$(<D)/bin/python -c 'import databricks.sqlalchemy, snowflake.sqlalchemy, sqlalchemy_bigquery, zetasql'
	$(<D)/bin/pytest -q -m stand_in

test-install: $(VENV)/has-lint
	PIP_COMPILE=no PYTHON=$(abspath $(BIN))/python sh tests/support/install.sh
	PIP_COMPILE=no $(BIN)/python tests/support/readme.py

test-lowest: $(VENV)/lowest/ready
	$(<D)/bin/pytest -q $(LOWEST_TESTS)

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

# The targets above install what they need. This lets .ci/run do so before they run side by side.
environments: $(VENV)/has-lint $(VENV)/has-test
environments: $(VENV)/engines/ready $(VENV)/stand-ins/ready $(VENV)/lowest/ready

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra, so that `make demo` does not wait for the test tools.
$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile \
	  -e '.$(if $(filter base,$*),,[$*])'
	@touch $@

# Environments apart from the main one. `lowest` has the oldest releases that pyproject.toml allows.
$(VENV)/engines/ready: PACKAGES = -e '.[engines]'
$(VENV)/stand-ins/ready: PACKAGES = -e '.[stand-ins]'
$(VENV)/lowest/ready: PACKAGES = -e '.[test,postgresql,mysql]' --resolution lowest-direct
$(VENV)/%/ready: pyproject.toml $(VENV)/has-lint
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) $(PACKAGES)
	@touch $@
