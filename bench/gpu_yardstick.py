"""gpu_yardstick.py TORCH_NCA DATA JOBS: runs the PyTorch yardstick on the GPU, beside our timings.

JOBS is what bench/gpu.c printed. The yardstick has no device option, so its own main() runs with
new tensors on the GPU and a clock that waits for the GPU.
"""

import contextlib
import importlib.util
import io
import json
import sys
import time
from types import ModuleType, SimpleNamespace

import torch

SECONDS = 0.25
NUMBERS: dict[str, list[str]] = {"fp32": [], "bf16": ["--bf16"]}
LARGEST_DENSE_BATCH = 10  # it only falls further behind


def waiting_clock() -> float:
    torch.cuda.synchronize()
    return time.perf_counter()


def load_on_gpu(path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location("yardstick", path)
    assert spec and spec.loader, f"{path} is not a Python file"
    yardstick = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(yardstick)
    vars(yardstick)["time"] = SimpleNamespace(perf_counter=waiting_clock)
    # set_default_device would slow every operation down with a hook in Python.
    torch.set_default_tensor_type("torch.cuda.FloatTensor")
    from_numpy, autocast = torch.from_numpy, torch.autocast
    torch.from_numpy = lambda array: from_numpy(array).cuda()
    torch.autocast = lambda _, enabled: autocast("cuda", torch.bfloat16, enabled)
    torch.set_float32_matmul_precision("high")  # its fp32 may use the matrix units
    return yardstick


def run(yardstick: ModuleType, arguments: list[str], batches: int) -> dict[str, float]:
    sys.argv = ["yardstick", *arguments, f"--batches={batches}"]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        yardstick.main()
    return dict(json.loads(printed.getvalue()))


def rate(yardstick: ModuleType, arguments: list[str]) -> float:
    """Each call warms up by itself. The same batches run twice, and the better counts."""
    batches = max(1, round(SECONDS / run(yardstick, arguments, 1)["seconds_per_batch"]))
    return max(run(yardstick, arguments, batches)["brick_steps_per_s"] for _ in range(2))


def main() -> None:
    script, data, timings = sys.argv[1:]
    yardstick = load_on_gpu(script)
    with open(timings) as lines:
        jobs = [json.loads(line) for line in lines]
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    print("| Job | Hidden | Batch | Steps | bf16 | fp32 | PyTorch | Its best form | Ratio |")
    print("|---|---|---|---|---|---|---|---|---|")
    for job in jobs:
        if job["job"] not in ("train", "infer"):
            continue
        size = {name: job[name] for name in ("job", "hidden", "batch", "steps")}
        arguments = [data, *(f"--{name}={value}" for name, value in size.items())]
        forms = ["sparse", "dense"] if job["batch"] <= LARGEST_DENSE_BATCH else ["sparse"]
        rates = {
            f"{form} {number}": rate(yardstick, [*arguments, f"--form={form}", *flags])
            for form in forms
            for number, flags in NUMBERS.items()
        }
        best = max(rates, key=lambda form: rates[form])
        millions = [f"{value / 1e6:.4g} M" for value in (job["bf16"], job["fp32"], rates[best])]
        cells = [*map(str, size.values()), *millions, best, f"{job['bf16'] / rates[best]:.1f}"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
