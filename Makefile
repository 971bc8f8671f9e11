PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo ui test lint bench install

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,cluster]"
	touch $@

demo: $(INSTALLED)
	$(BIN)/natkey demo

ui: $(INSTALLED)
	$(BIN)/natkey ui --home natkey-demo

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# What mypy infers for mixed lists depends on the hash seed.
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONHASHSEED=0 $(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.pipeline.speed
