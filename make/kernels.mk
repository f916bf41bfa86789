# make check-kernels   every kernel set that this processor runs, against the plain rule
# make check-neon      the same for 64-bit Arm, under qemu-user

KERNEL_CHECK := $(call objects,$(wildcard tests/kernels/*.c src/cell/*.c) $(KERNEL_SETS) \
	$(patsubst %,src/os/%.c,fail file team text) \
	tests/support/random.c src/kernel/select.c src/shape/shape.c src/shape/classes.c src/shape/dataset.c src/model/codebook.c \
	src/model/model.c src/model/quantise.c src/train/backprop.c src/train/loss.c src/train/outer.c \
	$(patsubst %,src/nca/%.c,assembly block engine run))

$(BUILD)/tests/kernels/check: $(KERNEL_CHECK)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -pthread -o $@

.PHONY: check-kernels check-neon
check: check-kernels
check-kernels: $(BUILD)/tests/kernels/check
	@$(EMULATOR) $<

check-neon:
	@$(MAKE) check-kernels BUILD=$(BUILD)/neon CC=aarch64-linux-gnu-gcc LDFLAGS=-static \
		EMULATOR=qemu-aarch64

-include $(KERNEL_CHECK:.o=.d)
