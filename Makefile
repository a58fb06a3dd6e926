# Needs only Python 3.11+ and make. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := install --quiet --disable-pip-version-check
with_pip = { $(1) -m ensurepip --default-pip >/dev/null && $(1) -m pip $(PIP_INSTALL) $(2); }
# $(call install,PYTHON,WHAT,UV_OPTIONS). uv is much quicker than pip, but it does not read pip's
# settings, such as a company's own index. So pip takes over if uv fails.
install = $(BIN)/uv pip install --quiet --python $(1) pip $(2) $(3) || $(with_pip)
# uv writes no bytecode. The grader's sandbox cannot write any, and is slow without it.
COMPILE := $(BIN)/python -W ignore -m compileall -qq .venv/lib

.PHONY: start test test-slow test-landlock test-nbgrader test-review test-colab test-browser test-windows lint site pictures

start: .venv/installed
	@(sleep 10; nice $(COMPILE)) >/dev/null 2>&1 &
	$(BIN)/olslab start

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

test-slow: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile -m slow

test-landlock: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 -rs -m landlock tests/grading/test_landlock.py

test-nbgrader: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 -m nbgrader tests/grading

test-review: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 -m calibration tests/review

test-colab: .venv/installed-dev .venv/colab/installed
	$(BIN)/python -m pytest -m colab tests/colab

# Needs Chromium and npm on the PATH.
test-browser: .venv/installed-dev .venv/installed-site $(BIN)/configurable-http-proxy
	$(BIN)/python -m pytest -m "browser or hub"

# Needs Wine and micromamba on the PATH.
test-windows: .venv/installed-dev .venv/windows/built
	$(BIN)/python -m pytest -m windows tests/windows

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/olslab-teach build --check

site: .venv/installed-site
	$(BIN)/python -m website $(if $(PROJECT_URL),--project-url "$(PROJECT_URL)")

# The README's pictures. Needs Chromium on the PATH.
pictures: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m website.pictures

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"olslab needs Python 3.11 or later. Name one, as in: make start PYTHON=python3.12")'
	$(PYTHON) -m venv --without-pip .venv
	@touch $@

# Python's own pip, if it has one, saves the seconds that ensurepip takes.
UV := --only-binary :all: uv==0.14.0
$(BIN)/uv: | .venv/created
	@$(PYTHON) -m pip --python $(BIN)/python $(PIP_INSTALL) $(UV) 2>/dev/null \
		|| $(call with_pip,$(BIN)/python,$(UV)) || true

.venv/installed: .venv/created pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing olslab and JupyterLab."
	@$(call install,$(BIN)/python,-c constraints.txt -e .)
	@touch $@

.venv/colab/installed: tests/colab/requirements.txt | $(BIN)/uv
	$(BIN)/python -m venv --without-pip --clear $(@D)
	@$(call install,$(@D)/bin/python,-r $<,--compile-bytecode)
	@touch $@

.venv/windows/built: tests/windows/build.sh tests/windows/wine_corrections.py .venv/installed
	$< $(@D)
	@touch $@

$(BIN)/configurable-http-proxy: | .venv/created
	npm install --silent --global --prefix "$(CURDIR)/.venv" configurable-http-proxy@5

.venv/installed-%: .venv/installed
	@echo "Installing the $* extra."
	@$(call install,$(BIN)/python,-c constraints.txt -e ".[$*]")
	@$(COMPILE) -j 0 || true
	@touch $@
