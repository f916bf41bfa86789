# make docs-repair-pictures   remake the pictures of docs/repair.md

REPAIR_PICTURE = $(BUILD)/repair.npy --method blueprint

.PHONY: docs-repair-pictures
docs-pictures: docs-repair-pictures
docs-repair-pictures: $(BUILD)/bricks
	$< shape generate --class plane --seed 3 --count 1 -o $(BUILD)/repair.npy
	$< regrow $(REPAIR_PICTURE) --width 360 --picture docs/regrow.gif
	$< detect $(REPAIR_PICTURE) --radius 2 --trials 1 --width 560 --picture docs/damage.png
