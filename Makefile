PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: build test install lint

build: install
	"$(BIN)/nameatlas" build

test: install
	"$(BIN)/pytest"

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --compile --editable ".[dev]"
	touch "$@"

# mypy and import-linter read folders, not package-dir, so they get the package as it is once installed.
lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	rm -rf .lint/nameatlas && mkdir -p .lint && cp -R nameatlas .lint/
	cp -R warehouse models assets pipelines .lint/nameatlas/
	cd .lint && "$(BIN)/mypy" --config-file ../pyproject.toml -p nameatlas
	cd .lint && "$(BIN)/lint-imports" --config ../pyproject.toml
