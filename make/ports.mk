# make check-qemu                   the core on Cortex-M3 and Xtensa: its bits, instructions and RAM

CORE := $(wildcard src/cell/*.c src/wire/*.c src/brick/*.c)
QEMU_CHECKS := $(filter-out %/prepare.c,$(wildcard ports/qemu/*.c))
QEMU_BUILD := $(BUILD)/qemu
BOARDS := cortex-m3 xtensa

BOARD_CC_cortex-m3 := arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb --specs=picolibc.specs
BOARD_LINK_cortex-m3 := --oslib=semihost --crt0=semihost -Wl,--defsym=__flash=0 \
	-Wl,--defsym=__flash_size=4M,--defsym=__ram=0x20000000,--defsym=__ram_size=4M
BOARD_INPUT_cortex-m3 := 0x21000000
BOARD_QEMU_cortex-m3 := qemu-system-arm -M mps2-an385 -icount shift=0 -chardev stdio,id=out \
	-semihosting-config enable=on,chardev=out

BOARD_CC_xtensa := xtensa-lx106-elf-gcc -mlongcalls -mtext-section-literals \
	--specs=/usr/lib/xtensa-lx106-elf/picolibc.specs
BOARD_LINK_xtensa := -nostartfiles -T ports/qemu/boards/xtensa.ld -Wl,-e,0x50000000
BOARD_INPUT_xtensa := 0x61000000
BOARD_QEMU_xtensa := qemu-system-xtensa -M sim -cpu sample_controller -icount shift=10 -semihosting

$(QEMU_BUILD)/prepare: $(call objects,ports/qemu/prepare.c tests/support/random.c) $(BUILD)/libbricks.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(QEMU_BUILD)/input: $(QEMU_BUILD)/prepare
	@$< $@

$(QEMU_BUILD)/host: $(call objects,$(QEMU_CHECKS) ports/qemu/boards/host.c $(CORE))
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

$(QEMU_BUILD)/host.bits: $(QEMU_BUILD)/host $(QEMU_BUILD)/input
	@$< <$(QEMU_BUILD)/input >$@.all || { cat $@.all; exit 1; }
	@grep ^bits $@.all >$@

# No section is dropped, so the link proves that all of the core does without an operating system.
$(QEMU_BUILD)/%.elf: ports/qemu/boards/%.c $(QEMU_CHECKS) $(CORE) \
		$(wildcard ports/qemu/*.h ports/qemu/boards/*.ld $(patsubst %,src/%/*.h,base cell wire brick))
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(BOARD_CC_$*) -std=c11 -Isrc -O2 -ffp-contract=off $(WARNINGS) -DINPUT_ADDRESS=$(BOARD_INPUT_$*) \
		$(filter %.c,$^) $(BOARD_LINK_$*) -Wl,--no-gc-sections -lm -o $@

$(QEMU_BUILD)/xtensa.elf: ports/qemu/boards/xtensa-arithmetic.c

check-qemu-%: $(QEMU_BUILD)/%.elf $(QEMU_BUILD)/host.bits
	@timeout 40 $(BOARD_QEMU_$*) -display none -monitor none -serial none -nic none -kernel $< \
		-device loader,file=$(QEMU_BUILD)/input,addr=$(BOARD_INPUT_$*),force-raw=on </dev/null >$<.out 2>&1 || \
		{ cat $<.out; exit 1; }
	@grep ^bits $<.out | diff $(QEMU_BUILD)/host.bits -
	@sed 's/^/$*: /' $<.out

.PHONY: check-qemu
check-qemu: $(addprefix check-qemu-,$(BOARDS))
TEST_ALL += check-qemu

-include $(wildcard $(BUILD)/ports/qemu/*.d $(BUILD)/ports/qemu/boards/*.d)
