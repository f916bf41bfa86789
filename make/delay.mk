# On x86-64 the command loads these libraries at their first use; cli/delay/load.c says why.
# `make DELAYED=` links them in the usual way.

DELAYED ?= $(if $(filter x86_64,$(MACHINE)),assimp cairo png zip curl microhttpd sqlite3)

ifneq ($(DELAYED),)
$(BUILD)/bricks: $(BUILD)/cli/delay/stubs.o $(BUILD)/cli/delay/load.o
endif

$(BUILD)/cli/delay/delayed.h: $(COMMAND) $(BUILD)/libbricks.a
	@mkdir -p $(@D)
	@nm -uj $^ | sort -u >$@.used
	@for name in $(DELAYED); do \
		file=$$($(CC) -print-file-name=lib$$name.so); \
		library=$$(objdump -p $$file | awk '$$1 == "SONAME" { print $$2 }'); \
		nm -D --defined-only --without-symbol-versions $$file | awk '$$2 == "T" { print $$3 }' | \
			grep -Fxf $@.used | sed "s/^/STUB $$library, /"; \
	done >$@

$(BUILD)/cli/delay/stubs.o: cli/delay/stubs.S $(BUILD)/cli/delay/delayed.h
	@$(CC) -I$(@D) -c $< -o $@
