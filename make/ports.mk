# make check-qemu                   the core on Cortex-M3 and Xtensa: its bits, instructions and RAM
# make check-esp32s2-sources        the ESP32-S2 port's CMake file lists what it must link
# make check-esp32s2 IDF_PATH=...   type-check the ESP32-S2 port against ESP-IDF 5.5

CORE := $(wildcard src/cell/*.c src/wire/*.c src/brick/*.c)
QEMU_CHECKS := $(filter-out %/prepare.c,$(wildcard ports/qemu/*.c))
QEMU_BUILD := $(BUILD)/qemu
BOARDS := cortex-m3 xtensa

BOARD_CC_cortex-m3 := arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb --specs=picolibc.specs
# No section is dropped here, so that all of the core has to link.
BOARD_LINK_cortex-m3 := -Wl,--no-gc-sections --oslib=semihost --crt0=semihost -Wl,--defsym=__flash=0 \
	-Wl,--defsym=__flash_size=4M,--defsym=__ram=0x20000000,--defsym=__ram_size=4M,--defsym=__stack_size=64K
BOARD_INPUT_cortex-m3 := 0x21000000
BOARD_QEMU_cortex-m3 := qemu-system-arm -M mps2-an385 -icount shift=0 -chardev stdio,id=out \
	-semihosting-config enable=on,chardev=out

BOARD_CC_xtensa := xtensa-lx106-elf-gcc -mlongcalls -mtext-section-literals -ffunction-sections \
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

$(QEMU_BUILD)/%.elf: ports/qemu/boards/%.c $(QEMU_CHECKS) $(CORE) \
		$(wildcard ports/qemu/*.h ports/qemu/boards/*.ld $(patsubst %,src/%/*.h,base cell wire brick))
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(BOARD_CC_$*) -std=c11 -Isrc -O2 -ffp-contract=off $(WARNINGS) -DINPUT_ADDRESS=$(BOARD_INPUT_$*) \
		$(filter %.c,$^) $(BOARD_LINK_$*) -lm -o $@

$(QEMU_BUILD)/xtensa.elf: ports/qemu/boards/xtensa-arithmetic.c

check-qemu-%: $(QEMU_BUILD)/%.elf $(QEMU_BUILD)/host.bits
	@timeout 600 $(BOARD_QEMU_$*) -display none -nic none -monitor none -serial none -kernel $< \
		-device loader,file=$(QEMU_BUILD)/input,addr=$(BOARD_INPUT_$*),force-raw=on </dev/null >$<.out 2>&1 || \
		{ cat $<.out; exit 1; }
	@grep ^bits $<.out | diff $(QEMU_BUILD)/host.bits -
	@sed '/^bits/d; /has no peer/d; s/^/$*: /' $<.out

.PHONY: check-qemu
check-qemu: $(addprefix check-qemu-,$(BOARDS))
TEST_ALL += check-qemu
LINTERS += $(patsubst %,$(BUILD)/tidy/%,$(wildcard ports/qemu/*.c) ports/qemu/boards/host.c)

-include $(wildcard $(BUILD)/ports/qemu/*.d $(BUILD)/ports/qemu/boards/*.d)

# No packaged compiler links an ESP32-S2 image, so this is as far as the port can be checked here.
ESP_BUILD := $(BUILD)/esp32s2
ESP_SOURCES := $(wildcard ports/esp32s2/main/*.c) $(CORE) src/fleet/crypto.c
ESP_PUBLIC := app_update bootloader_support esp_app_format esp_bootloader_format esp_common \
	esp_driver_gpio esp_driver_gptimer esp_driver_rmt esp_event esp_http_client esp_http_server \
	esp_hw_support esp_netif esp_partition esp_rom esp_system esp_timer esp_wifi hal heap log lwip \
	soc spi_flash xtensa esp_rom/esp32s2 hal/esp32s2 soc/esp32s2 xtensa/esp32s2 freertos/config \
	freertos/config/xtensa freertos/esp_additions freertos/FreeRTOS-Kernel \
	freertos/FreeRTOS-Kernel/portable/xtensa lwip/port lwip/port/freertos lwip/port/esp32xx \
	lwip/lwip/src mbedtls/port mbedtls/mbedtls
ESP_FOLDERS := newlib/platform_include $(addsuffix /include,$(ESP_PUBLIC)) json/cJSON http_parser \
	soc/esp32s2/register hal/platform_port/include esp_hw_support/include/soc \
	esp_wifi/include/local freertos/config/include/freertos \
	freertos/FreeRTOS-Kernel/portable/xtensa/include/freertos

ESP_CHECK_COMPONENT = cmake -DSOURCES="$(ESP_SOURCES)" $1 -P ports/esp32s2/check/component.cmake

.PHONY: check-esp32s2 check-esp32s2-sources
check-esp32s2-sources:
	@$(ESP_CHECK_COMPONENT)
TEST_ALL += check-esp32s2-sources

check-esp32s2:
	@test -f "$(IDF_PATH)/Kconfig" || { echo "Set IDF_PATH to ESP-IDF 5.5, with its submodules."; exit 2; }
	@scripts/install-packages esp32s2
	@$(call ESP_CHECK_COMPONENT,-DIDF="$(IDF_PATH)")
	@mkdir -p $(ESP_BUILD)
	@/usr/bin/python3 ports/esp32s2/check/sdkconfig.py "$(IDF_PATH)" $(ESP_BUILD)/sdkconfig.h
	@clang-22 --target=xtensa -fsyntax-only -std=gnu17 -D_GNU_SOURCE -DESP_PLATFORM \
		-DMBEDTLS_CONFIG_FILE='"mbedtls/esp_config.h"' $(WARNINGS) -Werror -Wno-unused-parameter \
		-Isrc -I$(ESP_BUILD) $(ESP_FOLDERS:%=-isystem "$(IDF_PATH)/components/%") \
		-nostdlibinc -isystem ports/esp32s2/check -isystem /usr/include/newlib $(ESP_SOURCES)
	@echo "The ESP32-S2 port agrees with ESP-IDF's headers and options."
