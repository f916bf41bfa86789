# make python         the Python package, in build/python: put that on PYTHONPATH, or pip install it
# make check-python   its tests
# make bench-python   what its calls add to the time in C

PYTHON ?= /usr/bin/python3
PYTHON_SOURCES := $(wildcard python/bricks/*.py) python/bricks/py.typed
PYTHON_PACKAGE := $(addprefix $(BUILD)/,$(PYTHON_SOURCES) python/bricks/_declarations.py \
	python/bricks/_version.py)
PYTHON_HEADERS := eval generate load repair train
PYTHON_FILES := $(wildcard python/*.py python/*/*.py examples/*.py bench/*.py ports/*/*/*.py)
WITH_BRICKS = PYTHONPATH=$(BUILD)/python PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

.PHONY: python python-package check-python bench-python lint-python
python:
	@scripts/install-packages build python
	+@$(IN_PARALLEL) python-package
	@echo "Use it with PYTHONPATH=$(abspath $(BUILD))/python"

install-files: $(if $(PYTHON),$(PYTHON_PACKAGE))
python-package: $(PYTHON_PACKAGE) $(BUILD)/python/bricks/libbricks.so $(BUILD)/python/pyproject.toml

$(addprefix $(BUILD)/,$(PYTHON_SOURCES) python/pyproject.toml): $(BUILD)/%: %
	@install -D -m 644 $< $@

$(BUILD)/python/bricks/libbricks.so: $(BUILD)/$(SONAME)
	@mkdir -p $(@D)
	@ln -f $< $@

$(BUILD)/python/bricks/_version.py: include/bricks/version.h
	@mkdir -p $(@D)
	@echo 'VERSION = "$(VERSION)"' >$@

$(BUILD)/python/bricks/_declarations.py: python/declare.py $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	@printf '#include <bricks/%s.h>\n' $(PYTHON_HEADERS) | $(CC) -std=c11 -Iinclude -E - | \
		$(PYTHON) $< $@ >/dev/null
	@touch $@

TEST_ALL += check-python
check-python: python-package $(BUILD)/bricks
	@BRICKS=$(BUILD)/bricks $(WITH_BRICKS) -m pytest -q --tb=short -p no:cacheprovider python/tests

bench-python: python-package
	@$(WITH_BRICKS) bench/binding.py

LINTERS += lint-python
lint-python:
	@$(PYTHON) -m black --quiet --check --diff --config python/pyproject.toml $(PYTHON_FILES)
	@$(PYTHON) -m flake8 --max-line-length 100 --extend-ignore E203 $(PYTHON_FILES)
	@$(PYTHON) -m mypy --config-file python/pyproject.toml --cache-dir $(BUILD)/mypy $(PYTHON_FILES)
