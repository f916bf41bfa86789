# The targets that set a machine up. Each installs first and then runs make again, which by then
# finds the compiler. Other files in this folder add their own targets to TEST_ALL and LINTERS.
# web/, ports/ and the files in UNTIDIED need another target's headers, so such a target tidies them.

IN_PARALLEL = $(MAKE) $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc)) --output-sync=target
C_FILES := $(shell find $(wildcard include src cli tests examples bench fuzz web ports packaging) \
	-name node_modules -prune -o -regex '.*\.\(c\|h\|cu\|cuh\)' -print)
SCRIPTS := .ci/run $(wildcard scripts/* bench/*.sh)
OTHER_SETS := $(filter-out $(KERNEL_SETS),$(wildcard src/kernel/sets/*.c))
TIDIED := $(patsubst %,$(BUILD)/tidy/%,$(filter-out $(OTHER_SETS) web/% ports/% $(UNTIDIED), \
	$(filter %.c,$(C_FILES))))

.PHONY: demo test test-all lint tidy check-example

demo:
	@scripts/install-packages build
	+@$(IN_PARALLEL) all
	@$(BUILD)/bricks demo

test:
	@scripts/install-packages build test
	+@$(IN_PARALLEL) check
	+@$(IN_PARALLEL) sanitized

test-all:
	@scripts/install-packages build test test-all python deb
	+@$(IN_PARALLEL) check-neon $(BUILD)/bench/fit $(BUILD)/bench/gif $(TEST_ALL)
	+@$(IN_PARALLEL) fuzz-smoke

lint:
	@scripts/install-packages build test test-all python lint
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SCRIPTS)
	@tests/layers.sh
	scripts/check-layers
	+@$(IN_PARALLEL) tidy $(LINTERS)

TIDY = clang-tidy --quiet $(1) -- $(LANGUAGE) $(WARNINGS) -DBRICKS_COMMAND='""'
tidy: $(TIDIED)
	@$(call TIDY,$(wildcard src/kernel/sets/neon_*.c)) --target=aarch64-linux-gnu

$(BUILD)/tidy/%: % $(filter %.h,$(C_FILES)) .clang-tidy
	@mkdir -p $(@D)
	@$(call TIDY,$<) $(call flags_of,$<) >$@ 2>&1 || { cat $@; exit 1; }

# The example is built as its first lines tell a user to: public headers only, few libraries.
$(BUILD)/examples/classify: examples/classify.c $(BUILD)/libbricks.a
	@mkdir -p $(@D)
	@$(CC) -std=c11 $(WARNINGS) $(CFLAGS) $^ -Iinclude -ljansson -lm -pthread -o $@

check: check-example
check-example: $(BUILD)/examples/classify
	@$< | grep 'step 30: 100% of 36 bricks say table'
