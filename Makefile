PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev
BIN := $(if $(filter /%,$(VENV)),,$(CURDIR)/)$(VENV)/bin

.PHONY: build test test-lowest install lint constraints

build: install
	"$(BIN)/nameatlas" build

test: install
	"$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

# Builds the predictions and scores, with each dependency at the lower bound that pyproject.toml gives it.
test-lowest: install
	"$(BIN)/uv" venv --quiet --clear --python "$(BIN)/python" "$(VENV)/lowest"
	"$(BIN)/uv" pip install --quiet --compile --python "$(VENV)/lowest" --resolution lowest-direct --editable ".[dev]"
	"$(VENV)/lowest/bin/pytest" tests/scoring tests/names tests/databases tests/sources/test_downloads.py

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) check_machine.py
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

# Keeps the pins that still fit; UPGRADE=--upgrade renews them all.
# TensorFlow's wheels disagree about h5py, so each Python is then resolved by itself, and gets its own pin of that.
RESOLVE := "$(BIN)/uv" pip compile pyproject.toml --all-extras --no-annotate --no-python-downloads
constraints:
	$(RESOLVE) --universal --python-version 3.11 --no-emit-package h5py --custom-compile-command "make constraints" \
		--output-file constraints.txt --quiet $(UPGRADE)
	for version in $$($(PYTHON) -c "import check_machine; print(*check_machine.PYTHONS)"); do \
		pin=$$($(RESOLVE) --constraint constraints.txt --python-version $$version | grep ^h5py==) || exit 1; \
		echo "$$pin ; python_version == '$$version'" >> constraints.txt; \
	done
