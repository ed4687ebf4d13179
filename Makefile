PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev
BIN := $(if $(filter /%,$(VENV)),,$(CURDIR)/)$(VENV)/bin

.PHONY: build test install lint constraints

build: install
	"$(BIN)/nameatlas" build

test: install
	"$(BIN)/pytest"

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --compile --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch "$@"

# mypy and import-linter read folders, not package-dir, so they get the package as it is once installed.
lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	rm -rf .lint/nameatlas && mkdir -p .lint && cp -R nameatlas .lint/
	cp -R warehouse models assets pipelines .lint/nameatlas/
	cd .lint && "$(BIN)/mypy" --config-file ../pyproject.toml -p nameatlas
	cd .lint && "$(BIN)/lint-imports" --config ../pyproject.toml

constraints:
	head -n 1 constraints.txt > constraints.new
	uv pip compile pyproject.toml --all-extras --python-version 3.11 --no-header --no-annotate >> constraints.new
	mv constraints.new constraints.txt
