PYTHON ?= python3
CORES ?= 8
BIN := .venv/bin
READY := .venv/ready
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: study setup lint test test-full test-cluster format lock

study: $(READY)
	$(BIN)/snakemake --cores $(CORES)

setup: $(READY)

$(READY): envs/requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps -r envs/requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

lint: $(READY)
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

test: lint
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -q -n auto --maxprocesses 4

test-full: $(READY)
	$(BIN)/pytest -q -m full

test-cluster: $(READY)
	$(BIN)/python -m pip install --quiet -c envs/requirements.lock snakemake-executor-plugin-slurm
	command -v slurmctld || test -e /etc/slurm/slurm.conf || { apt-get update -qq && \
		apt-get install -y -qq --no-install-recommends slurmctld slurmd slurm-client munge iproute2; }
	$(BIN)/pytest -q -m cluster

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/snakefmt Snakefile rules

# Needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/requirements.lock
