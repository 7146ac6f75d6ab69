# Each target sets up what it needs in .venv, with nothing but Python 3.11+ and pip.
PYTHON ?= python3
BIN := .venv/bin
Q ?= Who built the Patient Margaret?
# Through the environment, so that the shell never reads the question as a command.
export GREP_AGENT_QUESTION := $(value Q)
unexport Q

.PHONY: ask test lint

ask: .venv/.plain
	@$(BIN)/grep-agent ask -- "$$GREP_AGENT_QUESTION"

test: .venv/.dev
	$(BIN)/python -m pytest -q

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.plain: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev,search]"
	@touch $@ .venv/.plain
