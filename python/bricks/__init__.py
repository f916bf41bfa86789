"""Smart cellular bricks: NumPy arrays in and out of libbricks.

>>> data = bricks.generate(70)
>>> model = bricks.Trainer(data).train(updates=500, progress=print)
>>> bricks.evaluate(data, model).accuracy
>>> bricks.Run(data.shapes[0], model).step(60).verdict

An option that is None takes the library's default.
"""

from bricks._version import VERSION
from bricks.models import Model, ModelInfo, builtin_model, load_model
from bricks.repair import DetectScore, Outcome, RegrowScore, Repairs, detect, regrow
from bricks.runs import NO_GUESS, SILENT, Run, Scores, Verdict, evaluate
from bricks.shapes import Dataset, Shape, generate, load_dataset, load_shape
from bricks.training import Progress, Trainer

__version__: str = VERSION
__all__ = [
    "NO_GUESS",
    "SILENT",
    "Dataset",
    "DetectScore",
    "Model",
    "ModelInfo",
    "Outcome",
    "Progress",
    "RegrowScore",
    "Repairs",
    "Run",
    "Scores",
    "Shape",
    "Trainer",
    "Verdict",
    "builtin_model",
    "detect",
    "evaluate",
    "generate",
    "load_dataset",
    "load_model",
    "load_shape",
    "regrow",
]
