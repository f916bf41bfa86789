# make            the command and the library, in build/
# make demo       install what is missing, train a small rule and watch it work
# make test       the tests, plain and under ASan and UBSan
# make test-all   the tests that need a cross-compiler, QEMU or libFuzzer
# make lint       clang-format, clang-tidy and shellcheck

BUILD ?= build
CFLAGS ?= -O2 -ftree-vectorize -g
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(if $(CI),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc
# One set of objects serves the static and the shared library.
CODE := -fno-math-errno -ffp-contract=off -fPIC -fno-semantic-interposition
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CODE) $(CPPFLAGS) $(CFLAGS)
LIBS := -Wl,--as-needed -ljansson -lzip -lz -lcsv -lassimp -lcairo -lpng -lcgif -lsqlite3 -lm -pthread
LIBS += -lmicrohttpd -lcurl -lmbedcrypto
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
SETS_x86_64 := avx512 avx2
SETS_aarch64 := neon
KERNEL_SETS := $(wildcard $(patsubst %,src/kernel/sets/%_*.c,portable $(SETS_$(MACHINE))))
SOURCES := $(filter-out src/kernel/sets/%,$(wildcard src/*/*.c src/*/*/*.c)) $(KERNEL_SETS)
LIBRARY := $(call objects,$(SOURCES))
COMMAND := $(call objects,$(wildcard cli/*.c cli/bench/*.c))
SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))

# Only a kernel set's own file may use its instructions; src/kernel/select.c picks at run time.
AVX512 := -mavx512f -mavx512bw -mavx512vl -mfma
FLAGS_avx512_fp32 := $(AVX512)
FLAGS_avx512_bf16 := $(AVX512) -mavx512bf16
FLAGS_avx512_integer := $(AVX512) -mavx512vnni
FLAGS_avx2_fp32 := -mavx2 -mfma
FLAGS_avx2_integer := -mavx2
flags_of = $(FLAGS_$(basename $(notdir $(1))))

.PHONY: all clean check sanitized
all: $(BUILD)/bricks $(BUILD)/libbricks.a

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) $(call flags_of,$<) -MMD -MP -c $< -o $@

$(BUILD)/src/model/builtin.o: $(wildcard models/*.safetensors)

$(BUILD)/libbricks.a: $(LIBRARY)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/bricks: $(COMMAND) $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/%.o: CPPFLAGS += -DBRICKS_COMMAND='"$(BUILD)/bricks"'
$(BUILD)/tests/test_%: $(BUILD)/tests/test_%.o $(SUPPORT) $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(LIBS) -o $@

# `make check-shape` runs tests/test_shape.c; `make sanitized GOAL=check-shape` does so under ASan.
check-%: $(BUILD)/tests/test_% $(BUILD)/bricks
	@$<
check: $(patsubst $(BUILD)/tests/test_%,check-%,$(TESTS))

GOAL ?= check
sanitized:
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' $(GOAL)

clean:
	rm -rf $(BUILD)

-include $(wildcard make/*.mk)
-include $(patsubst %.o,%.d,$(LIBRARY) $(COMMAND) $(SUPPORT)) $(TESTS:=.d)
