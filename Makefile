PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := values corpus sums replay audit budget accounting readers figures forms scan

.PHONY: verify test slow lint api fuzz floors bench coq clean

verify: .venv/.installed
	$(BIN)/symbounds verify

test: .venv/.installed
	$(BIN)/python -m compileall -q symbounds proofs
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

slow: .venv/.installed
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

api: .venv/.installed
	$(BIN)/python -m tests.reference

fuzz: .venv/.installed
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -q -n auto -m fuzz

# The tests again, with every dependency at the oldest version that pyproject.toml allows.
floors:
	$(PYTHON) -m venv --clear .venv-floors
	.venv-floors/bin/pip install --quiet uv
	.venv-floors/bin/uv pip install --python .venv-floors/bin/python --resolution lowest-direct --editable '.[test]'
	.venv-floors/bin/pytest -q -n auto

bench: .venv-bench/.installed
	for name in $(BENCHMARKS); do .venv-bench/bin/python -m tests.bench.bench_$$name || exit; done

# Coq rechecks the whole ledger. This installs nothing: it needs Coq, and the environment that plain `make` builds.
coq:
	@command -v coqc >/dev/null || { echo "make coq needs Coq 8.16 and its Interval library: sudo apt install coq libcoq-interval"; exit 2; }
	@test -f .venv/.installed || { echo "make coq needs the project's environment: run make first"; exit 2; }
	$(BIN)/python -m tests.bench.bench_coq

clean:
	rm -rf .venv .venv-bench .venv-floors build dist *.egg-info

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	touch $@

# The rivals pin packages of their own, so they get their own environment.
.venv-bench/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --editable '.[bench]'
	touch $@
