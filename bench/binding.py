"""What a Python call costs beside its C functions, measured within the same call.

Two separate timings of a job differ by more than that. Run it with `make bench-python`.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import bricks
from bricks import _library

SECONDS = 1


class Timed:
    """Stands in for the library, and adds up the time spent in it."""

    def __init__(self, library: Any) -> None:
        self.library = library
        self.seconds = 0.0

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.library, name)
        if not name.startswith("bk_") or name.endswith("_names"):
            return found

        def timed(*arguments: Any) -> Any:
            start = time.process_time()
            result = found(*arguments)
            self.seconds += time.process_time() - start
            return result

        setattr(self, name, timed)
        return timed


def main() -> None:
    library = Timed(_library.lib)
    for name, module in sys.modules.items():
        if name.startswith("bricks.") and hasattr(module, "lib"):
            setattr(module, "lib", library)
    data, targets = bricks.generate(7), bricks.builtin_model("repair").targets
    grid, target = data.shapes[3].grid, bricks.Dataset(targets.shapes[:1])
    trainer = bricks.Trainer(data, threads=1)
    jobs: dict[str, Callable[[], object]] = {
        "Run, one array, 60 steps": lambda: bricks.Run(grid, threads=1).step(60).states,
        "evaluate, 7 shapes": lambda: bricks.evaluate(data, threads=1),
        "train, 5 updates, with progress": lambda: trainer.train(5, progress=lambda now: None),
        "detect, 1 target": lambda: bricks.detect(target, threads=1),
        "regrow, 1 target": lambda: bricks.regrow(target, threads=1),
        "regrow, 7 blueprints": lambda: bricks.regrow(data, method="blueprint", threads=1),
    }
    print(f"{'Call':32} {'In C, ms':>9} {'Python adds, ms':>16}")
    for name, job in jobs.items():
        job()
        library.seconds, start, calls = 0, time.process_time(), 0
        while (whole := time.process_time() - start) < SECONDS:
            job()
            calls += 1
        inside, added = library.seconds / calls, (whole - library.seconds) / calls
        print(f"{name:32} {1e3 * inside:9.2f} {1e3 * added:16.3f} {added / inside:6.1%}")


if __name__ == "__main__":
    main()
