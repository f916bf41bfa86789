# make bench-gif [SHAPE=FILE] [MODEL=FILE]   time a 60-frame GIF beside its encoding alone
# make docs-pictures [MODEL=FILE]            remake the README's animation

GIF_SHAPE := $(or $(SHAPE),$(wildcard ../shared/data/built/table.npy),$(BUILD)/table.npy)
README_SHAPE := --class chair --seed 7

.PHONY: bench-gif docs-pictures

$(BUILD)/bench/gif: $(BUILD)/bench/gif.o $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=cgif_addframe,--wrap=cgif_close $^ $(LIBS) -o $@

$(BUILD)/table.npy: $(BUILD)/bricks
	@$< shape generate --class table --count 1 -o $@

bench-gif: $(BUILD)/bench/gif $(GIF_SHAPE)
	@$^ $(BUILD)/bench/run.gif $(MODEL)

docs-pictures: $(BUILD)/bricks
	$< shape generate $(README_SHAPE) --count 1 -o $(BUILD)/readme.npy
	$< classify $(BUILD)/readme.npy $(addprefix --model ,$(MODEL)) --quiet \
		--fire-rate 0.5 --width 440 --picture docs/classify.gif

-include $(wildcard $(BUILD)/bench/gif.d)
