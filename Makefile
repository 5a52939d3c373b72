# Needs only Python 3.11 or newer. Everything else is installed into .venv on first use.

BIN := .venv/bin
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$python && exit; done; echo python3)
PIP_INSTALL := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
INSTALL := $(BIN)/python $(PIP_INSTALL)
# The benchmark runs on an optimised Python 3.14, as the image does, if micromamba is there to install one.
BENCH_ENV ?= $(if $(shell command -v micromamba),.venv-bench,.venv)
NODE_TOOLS := client_demo/node_modules/.package-lock.json
COLYSEUS := tests/bench/colyseus/node_modules/.package-lock.json
# The tests start hundreds of processes, each of which would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench bench-quick soak docs help run demo test lint lint-python lint-js installed programs tools screenshots

help:
	@echo 'make run    Start a server.                     Options: make run ARGS="--port 9000"'
	@echo 'make demo   Watch four bots race.'
	@echo 'make test   Run the tests.                      Options: make test ARGS="-k store"'
	@echo 'make lint   Check style, types and imports.'
	@echo 'make tools  Install Valkey and docker-compose for the tests. Needs micromamba.'
	@echo 'make docs   Rewrite the generated parts of the docs, and the message types of the browser client.'
	@echo 'make screenshots   Take the picture in the README. Every screen: make screenshots ARGS=/some/folder'
	@echo 'make soak   Break real nodes, and measure.      Options: make soak ARGS="failover"'
	@echo 'make bench  Measure against Colyseus.           Options: make bench ARGS="--help"'
	@echo 'make bench-quick   The three main comparisons, as one line of JSON.'

bench: $(BENCH_ENV)/has-dev programs $(COLYSEUS)
	@exec $(BENCH_ENV)/bin/python -m tests.bench $(ARGS)

bench-quick: $(BENCH_ENV)/has-dev programs $(COLYSEUS)
	@exec $(BENCH_ENV)/bin/python -m tests.bench --quick $(ARGS)

.venv-bench/bin/python:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.venv-bench" --channel conda-forge python=3.14 pip >&2

.venv-bench/has-dev: pyproject.toml constraints.txt | .venv-bench/bin/python
	@.venv-bench/bin/python $(PIP_INSTALL) --editable '.[dev]' >&2
	@touch $@

soak: .venv/has-dev programs
	$(BIN)/python -m tests.bench.soak $(ARGS)

docs: .venv/has-dev
	$(BIN)/python -m tests.generated_docs
	$(BIN)/python -m tests.generated_types

run: .venv/has-runtime
	@exec $(BIN)/freecell-server $(ARGS)

demo: .venv/has-runtime
	@exec $(BIN)/python client_demo/demo.py $(ARGS)

# Many tests mostly wait for a timeout, so four workers keep two cores busy.
test: .venv/has-dev programs
	@if command -v npm >/dev/null; then $(MAKE) --no-print-directory $(NODE_TOOLS) $(COLYSEUS); fi
	@if command -v micromamba >/dev/null; then $(MAKE) --silent tools || echo "Could not install Valkey"; fi
	$(BIN)/python -m pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: lint-python lint-js

lint-python: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

lint-js: $(NODE_TOOLS) $(COLYSEUS)
	cd client_demo && npm run --silent lint && npm run --silent lint:bench

screenshots: .venv/has-dev programs
	$(BIN)/python -m tests.web.screenshots $(ARGS)

# Only the checks of the browser client and the benchmark need Node. Running the product does not.
NPM_FIRST := $(if $(shell command -v npm),,programs)
$(NODE_TOOLS) $(COLYSEUS): %/node_modules/.package-lock.json: %/package.json %/package-lock.json | $(NPM_FIRST)
	@command -v npm >/dev/null || { \
		echo "The browser client's checks and the benchmark need Node.js 20 or newer, with npm."; \
		echo "On Debian or Ubuntu: sudo apt-get install nodejs npm"; \
		exit 1; } >&2
	@echo "Installing the npm packages of $*" >&2
	@cd $* && npm ci --no-audit --no-fund --ignore-scripts >&2
	@touch $@

# Where these cannot be installed, the tests that need them are skipped and say how to get them.
programs: .venv/has-dev
	@missing=$$($(BIN)/python -m tests.support.programs) || exit; \
	if [ -n "$$missing" ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		echo "Installing $$missing for the tests" >&2; \
		apt-get update -qq >&2; \
		DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $$missing >/dev/null \
			|| echo "Could not install $$missing" >&2; \
	fi

installed: programs tools $(NODE_TOOLS) $(COLYSEUS)

# Debian has no Valkey, and an old docker-compose. Without these their tests are skipped.
tools: .tools/bin/valkey-server

.tools/bin/valkey-server:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools" --channel conda-forge docker-compose valkey-server

$(BIN)/pip:
	@$(PYTHON) -c '$(NEW_ENOUGH)' 2>/dev/null || { \
		echo "FreeCell Race needs Python 3.11 or newer, and found: $$($(PYTHON) --version 2>&1)"; \
		echo "Install one, or name one you have: make $(MAKECMDGOALS) PYTHON=/path/to/python3.11"; \
		exit 1; } >&2
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "$(PYTHON) cannot create virtual environments."; \
		echo "On Debian or Ubuntu: sudo apt-get install python3-venv"; \
		exit 1; } >&2
	@$(PYTHON) -m venv .venv

.venv/has-runtime: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing FreeCell Race into .venv" >&2
	@$(INSTALL) --editable .
	@touch $@

.venv/has-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing FreeCell Race and its development tools into .venv" >&2
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/has-runtime
