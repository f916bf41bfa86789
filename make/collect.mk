# make bench-collect   time the collector while 500 bricks post

.PHONY: bench-collect
bench-collect: $(BUILD)/bench/collect
	@$< $(BUILD)/bench

$(BUILD)/bench/collect: $(call objects,bench/collect.c tests/support/poster.c) $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

TEST_ALL += $(BUILD)/bench/collect
-include $(BUILD)/bench/collect.d
