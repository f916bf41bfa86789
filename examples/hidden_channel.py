"""Trains a rule on your arrays, and plots one of its hidden channels on the first shape.

    python3 hidden_channel.py shapes.npz channel.png [UPDATES]

The file holds `shapes` [n, x, y, z] and `labels` [n], as from `bricks shape generate`.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import bricks


def show(now: bricks.Progress) -> None:
    if now.updates % 100 == 0:
        print(f"update {now.updates}: loss {now.loss:.3f}, validation accuracy {now.accuracy:.3f}")


arrays = np.load(sys.argv[1])
data = bricks.Dataset(arrays["shapes"], arrays["labels"], arrays.get("classes"))
model = bricks.Trainer(data).train(int(sys.argv[3]) if sys.argv[3:] else 1000, progress=show)
print(f"accuracy on these shapes: {bricks.evaluate(data, model).accuracy:.3f}")

shape = data.shapes[0].turn(0)  # without the empty margins of its grid
hidden = bricks.Run(shape, model).record(30)[:, :, 1 : 1 + model.info.hidden]
channel = hidden[-1].std(axis=0).argmax()  # the one that varies most from brick to brick
values = hidden[:, :, channel]
scale = plt.cm.ScalarMappable(plt.Normalize(values.min(), values.max()), "viridis")

figure, panels = plt.subplots(1, 3, figsize=(12, 4), subplot_kw={"projection": "3d"})
for panel, step in zip(panels, (3, 10, 30)):
    colours = np.zeros((*shape.grid.shape, 4))
    colours[shape.grid] = scale.to_rgba(values[step])
    panel.voxels(shape.grid, facecolors=colours, edgecolor="black", linewidth=0.2)
    panel.set(title=f"step {step}", box_aspect=shape.grid.shape)
    panel.set_axis_off()
figure.colorbar(scale, ax=panels, label=f"channel {1 + channel}", shrink=0.7)
figure.savefig(sys.argv[2], bbox_inches="tight")
