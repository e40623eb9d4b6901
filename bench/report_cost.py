"""Times launches and training steps under `cudart-lite report`, and under what people use instead.

usage: report_cost.py BUILD
"""

import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from whole_programs import PROGRAMS, Worker, amount, ratio

ROUNDS = 15
SANITIZER_ROUNDS = 2
STEPS = {"GPU-bound": 3, "launch-bound": 20}


def hire(build: Path, command: list[str], report: Path) -> dict[str, Worker]:
    """The first runs on NVIDIA's runtime with no tool, and so does the control."""
    reporting = [str(build / "bin/cudart-lite"), "report", "--json", str(report)]
    ways: dict[str, tuple[list[str], dict[str, str]]] = {
        "No tool": ([], {}),
        "Control": ([], {}),
        "`report`": (reporting, {}),
        "`CUDA_LAUNCH_BLOCKING=1`": ([], {"CUDA_LAUNCH_BLOCKING": "1"}),
    }
    if tool := shutil.which("compute-sanitizer"):
        ways["compute-sanitizer"] = ([tool, "--log-file", os.devnull], {})
    return {
        name: Worker(start + command, {**os.environ, **env}) for name, (start, env) in ways.items()
    }


def print_row(workers: dict[str, Worker], work: str) -> None:
    seconds: dict[str, list[float]] = {name: [] for name in workers}
    # Round 0 is a warm-up.
    for number in range(ROUNDS + 1):
        for name in random.sample(list(workers), len(workers)):
            is_slow = name == "compute-sanitizer"
            if not is_slow or number <= SANITIZER_ROUNDS:
                steps = f" {1 if is_slow else STEPS[work]}" if work in STEPS else ""
                seconds[name].append(workers[name].do(work + steps))
    plain, *others = (each[1:] for each in seconds.values())
    cells = [work, amount(plain, "s"), *(ratio(other, plain) for other in others)]
    print("|", " | ".join(cells), "|", flush=True)


def print_table(build: Path, command: list[str], works: list[str]) -> None:
    with tempfile.NamedTemporaryFile() as report:
        workers = hire(build, command, Path(report.name))
        for worker in workers.values():
            worker.answer()
        print("\n| Work |", " | ".join(workers), "|")
        print("|---" * (len(workers) + 1) + "|")
        for work in works:
            print_row(workers, work)
        for worker in workers.values():
            worker.process.communicate()
        (process,) = json.load(report)["processes"]
    assert process["devices"][0]["launches"] > 0 and not process["unseen"] and not process["fault"]


def main() -> None:
    build = Path(sys.argv[1])
    print_table(build, [str(build / "bench/static_worker")], ["launch", "launch, unlike the last"])
    print_table(build, [sys.executable, str(PROGRAMS / "training_worker.py")], [*reversed(STEPS)])


if __name__ == "__main__":
    main()
