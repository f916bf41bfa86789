# make fuzz-NAME [SECONDS=600]   run fuzz/NAME.c under libFuzzer, ASan and UBSan
# make fuzz [SECONDS=600]        each target in turn
# make fuzz-smoke                each target for a few seconds
# A target starts from what fuzz/seeds writes for it, takes its words from fuzz/NAME.dict
# if there is one, and keeps its corpus and any failing input under build/fuzz/runs/NAME.

SECONDS ?= 600
FUZZ_SEED ?= 0
FUZZ_NAMES := $(basename $(notdir $(wildcard fuzz/*.c)))
FUZZ_SUPPORT := $(call objects,$(wildcard fuzz/support/*.c))
FUZZ_RUNS := $(BUILD)/fuzz/runs
FUZZ_MAKE = $(MAKE) CC=clang BUILD=$(BUILD)/fuzz CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'

.PHONY: fuzz fuzz-smoke fuzzers
fuzz: $(addprefix fuzz-,$(FUZZ_NAMES))
fuzz-smoke:
	@$(MAKE) fuzz SECONDS=3 FUZZ_SEED=1

# In one make, since the targets share their objects.
fuzzers:
	+@$(FUZZ_MAKE) $(addprefix $(BUILD)/fuzz/fuzzer-,$(FUZZ_NAMES))

$(BUILD)/fuzzer-%: $(BUILD)/fuzz/%.o $(FUZZ_SUPPORT) $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/write-seeds: $(call objects,$(wildcard fuzz/seeds/*.c)) $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

fuzz-%: fuzz/%.c $(BUILD)/write-seeds fuzzers
	@mkdir -p $(FUZZ_RUNS)/$*/corpus
	@$(BUILD)/write-seeds $* $(FUZZ_RUNS)/$*/corpus
	@$(BUILD)/fuzz/fuzzer-$* -max_total_time=$(SECONDS) -timeout=60 -rss_limit_mb=3072 \
		-seed=$(FUZZ_SEED) \
		$(addprefix -dict=,$(wildcard fuzz/$*.dict)) -artifact_prefix=$(FUZZ_RUNS)/$*/ \
		$(FUZZ_RUNS)/$*/corpus 2>$(FUZZ_RUNS)/$*/log || { tail -60 $(FUZZ_RUNS)/$*/log; exit 1; }
	@echo "fuzz-$*: $$(tail -1 $(FUZZ_RUNS)/$*/log)"

-include $(wildcard $(BUILD)/fuzz/*.d $(BUILD)/fuzz/support/*.d $(BUILD)/fuzz/seeds/*.d)
