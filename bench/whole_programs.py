"""Times whole programs on NVIDIA's runtime and on ours, in processes that take turns.

usage: whole_programs.py BUILD [first | front | native | pytorch | registration | soak | waits]...
"""

import importlib.util
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

# NVIDIA's runtime runs twice, the second time as a control. Another build of our library can take
# that seat.
RIVAL = os.environ.get("BENCHMARK_RIVAL")
SEATS = ["vendor", "lite", "rival" if RIVAL else "vendor"]
# Memory layout alone changes a process's speed by a few percent, so each runtime gets several
# processes.
WORKERS_PER_SEAT = 3
SOAK_CYCLES = 10_000
PROGRAMS = Path(__file__).parent / "programs"
QUIET = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TRANSFORMERS_VERBOSITY": "error",
    "PYTHONWARNINGS": "ignore",
}
FILE_LOADERS = {
    "torch": "mapped, then .cuda() of each tensor",
    "safetensors": "safetensors straight to the device",
    "fastsafetensors": "fastsafetensors",
    "runai_model_streamer": "Run:ai Model Streamer",
}
PARK = {"CUDART_LITE_WAIT": "park"}
CACHE = {"CUDART_LITE_MALLOC_CACHE": "512M"}


class Bench:
    def __init__(self, build: Path) -> None:
        self.build = build

    def environment(self, runtime: str, settings: dict[str, str]) -> dict[str, str]:
        if runtime == "vendor":
            return {**os.environ, "EXPECT_RUNTIME": runtime}
        library = RIVAL if runtime == "rival" else self.build / "lib/cudart-lite/13/libcudart.so.13"
        return {**os.environ, "EXPECT_RUNTIME": "lite", "LD_PRELOAD": str(library), **settings}

    def row(
        self, name: str, rounds: int, turn: Callable[[int, int], float], unit: str = "s"
    ) -> None:
        """`turn` takes a seat and a round, and returns seconds, or bytes if the unit is "B"."""
        seconds: list[list[float]] = [[] for _ in SEATS]
        for number in range(rounds):
            for seat in random.sample(range(len(SEATS)), len(SEATS)):
                seconds[seat].append(turn(seat, number))
        vendor, ours, control = seconds
        cells = [
            name,
            amount(vendor, unit),
            amount(ours, unit),
            ratio(vendor, ours),
            ratio(vendor, control),
        ]
        print("|", " | ".join(cells), "|", flush=True)

    def run(self, seat: int, command: list[str], settings: dict[str, str]) -> tuple[float, str]:
        program = [str(self.build / "bench" / command[0]), *command[1:]]
        env = self.environment(SEATS[seat], settings)
        start = time.perf_counter()
        output = subprocess.check_output(program, env=env, text=True)
        return time.perf_counter() - start, output

    def one_copy(self, mebibytes: int) -> None:
        command = ["one_copy", str(mebibytes)]
        name = f"a process that makes one copy of {mebibytes} MiB"
        self.row(name, 9, lambda seat, _: self.run(seat, command, {})[0])

    def first_copy(self, mebibytes: int, *down: str) -> None:
        command = ["one_copy", str(mebibytes), *down]
        name = f"a process's only copy, {mebibytes} MiB {'down' if down else 'up'}"
        self.row(name, 3, lambda seat, _: float(self.run(seat, command, {})[1]))

    def thrust(self) -> None:
        name = "cache, a Thrust loop that sorts 1 MiB"
        self.row(name, 3, lambda seat, _: float(self.run(seat, ["thrust_loop"], CACHE)[1]))

    def registration(self, units: int, unit: str) -> None:
        name = f"registering {units} units of 48 kernels, {'time' if unit == 's' else 'heap'}"

        def turn(seat: int, _: int) -> float:
            seconds, heap = self.run(seat, ["registration", str(units)], {})[1].split()
            return float(seconds if unit == "s" else heap)

        self.row(name, 9 if unit == "s" else 2, turn, unit)

    def requests(self, command: list[str], rounds: int = 2) -> None:
        """The setting changes the context, so the runtimes cannot share a process."""
        rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for runtime in ["vendor", "lite"] * rounds:
            output = subprocess.check_output(
                command, env=self.environment(runtime, PARK), text=True
            )
            for name, seconds, cpu_seconds in (line.split(";") for line in output.splitlines()):
                rows[name][runtime].append(float(seconds))
                rows[name][f"{runtime} share"].append(float(cpu_seconds) / float(seconds))
        for name, row in rows.items():
            cells = [amount(row["vendor"], "s"), amount(row["lite"], "s")]
            cells += [ratio(row["vendor"], row["lite"]), f"{max(row['lite share']):.0%}"]
            print("|", " | ".join([name, *cells]), "|", flush=True)

    def soak(self, name: str, seat: int, settings: dict[str, str], *words: str) -> None:
        command = ["soak", str(self.build / "bench/kernels.fatbin"), str(SOAK_CYCLES), *words]
        seconds, output = self.run(seat, command, settings)
        columns = zip(*(line.split() for line in output.splitlines()))
        cells = [name, f"{seconds:.0f} s", *(", ".join(column) for column in columns)]
        print("|", " | ".join(cells), "|", flush=True)


class Worker:
    """A process that does the work named on each line of its input, and prints the seconds."""

    def __init__(self, command: list[str], env: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            command,
            env=env | QUIET,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def answer(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline() or sys.exit("benchmark failed: a worker ended")

    def do(self, work: str) -> float:
        print(work, file=self.process.stdin, flush=True)
        return float(self.answer())


class Crew:
    """Several workers for each seat."""

    def __init__(self, bench: Bench, hire: Callable[[int], Worker]) -> None:
        self.bench = bench
        self.seats = [[hire(seat) for _ in range(WORKERS_PER_SEAT)] for seat in range(len(SEATS))]
        self.everyone = [worker for seat in self.seats for worker in seat]
        for worker in self.everyone:
            worker.answer()

    def row(self, name: str, work: str, turns_each: int, warm_up: bool = True) -> None:
        # One at a time, because copies that fight for the CPUs would not be staged.
        for worker in self.everyone if warm_up else []:
            worker.do(work)
        rounds = turns_each * WORKERS_PER_SEAT
        self.bench.row(
            name, rounds, lambda seat, n: self.seats[seat][n % WORKERS_PER_SEAT].do(work)
        )

    def dismiss(self) -> None:
        for worker in self.everyone:
            worker.process.communicate()


def pytorch(bench: Bench, model_folder: str) -> None:
    command = [sys.executable, str(PROGRAMS / "torch_worker.py"), model_folder]
    crew = Crew(bench, lambda seat: Worker(command, bench.environment(SEATS[seat], {})))
    crew.everyone[0].do("save")
    # Runs first, so that each process's load pays for the staging set-up, as a user's would.
    crew.row("PyTorch, loading a model of 3 GB", "load", 1, warm_up=False)
    for package, name in FILE_LOADERS.items():
        if importlib.util.find_spec(package):
            crew.row(f"the same file, {name}", f"read {package}", 1, warm_up=False)
    crew.row("PyTorch, each token from that model", "generate", 4)
    crew.row("PyTorch, .cuda() of ResNet-50", "move resnet", 3)
    crew.row("PyTorch, .cuda() of BERT-base", "move bert", 2)
    crew.row("PyTorch, .cuda() of a 720p frame, and 0.4 ms of work", "frames", 3)
    crew.row("PyTorch, .cuda() of 256 MiB", "upload", 3)
    crew.row("PyTorch, the same while OpenMP's threads still spin", "upload_after_cpu_work", 2)
    crew.row("PyTorch, .cpu() of 256 MiB", "download", 2)
    crew.row("PyTorch, a small eager operation", "add", 20)
    crew.dismiss()


def through_the_front(
    bench: Bench, name: str, command: list[str], starts: int, medium: bool = False
) -> None:
    def hire(seat: int) -> Worker:
        if SEATS[seat] == "vendor":
            return Worker(command, dict(os.environ))
        launcher = [str(bench.build / "bin/cudart-lite"), "run", "--require"]
        return Worker(launcher + command, {**os.environ, "EXPECT_DRIVER": "front"})

    def start_up(seat: int, _: int) -> float:
        start = time.perf_counter()
        worker = hire(seat)
        worker.answer()
        seconds = time.perf_counter() - start
        worker.process.communicate()
        return seconds

    crew = Crew(bench, hire)
    crew.row(f"{name}, 256 MiB up", "upload", 2)
    crew.row(f"{name}, 256 MiB down", "download", 2, warm_up=False)
    if medium:
        crew.row(f"{name}, a run of 1.5 MiB up", "medium upload", 2)
        crew.row(f"{name}, a run of 1.5 MiB down", "medium download", 2, warm_up=False)
    crew.row(f"{name}, 4 KiB up", "small upload", 5)
    crew.row(f"{name}, 4 KiB down", "small download", 5)
    crew.row(f"{name}, a launch", "launch", 7)
    bench.row(f"{name}, start-up", starts, start_up)
    crew.dismiss()


def front(bench: Bench) -> None:
    through_the_front(
        bench, "nvcc's defaults", [str(bench.build / "bench/static_worker")], 7, medium=True
    )
    for package in ("numba", "cupy", "cuda.bindings"):
        if importlib.util.find_spec(package.split(".")[0]):
            command = [sys.executable, str(PROGRAMS / "driver_worker.py"), package]
            through_the_front(bench, package, command, 3)


def amount(samples: list[float], unit: str) -> str:
    median = statistics.median(samples)
    if unit == "B":
        return f"{median / 1e6:.4g} MB"
    return f"{median * 1e3:.4g} ms" if median >= 1e-3 else f"{median * 1e6:.4g} us"


def ratio(baseline: list[float], other: list[float]) -> str:
    ratios = [one / two for one, two in zip(baseline, other)]
    low, *_, high = statistics.quantiles(ratios, n=10, method="inclusive")
    return f"{statistics.median(ratios):.2f}x ({low:.2f} to {high:.2f})"


def main() -> None:
    bench = Bench(Path(sys.argv[1]).resolve())
    groups = sys.argv[2:] or ["native", "first", "registration", "pytorch", "front", "waits"]
    if RIVAL and "front" in groups:
        sys.exit("BENCHMARK_RIVAL is a runtime, which the group front cannot use. Name the others.")
    if set(groups) - {"soak", "waits"}:
        third = "The rival's speed-up" if RIVAL else "NVIDIA's against itself"
        print(f"| Work | NVIDIA's | Ours | Speed-up | {third} |")
        print("|---|---:|---:|---|---|")
    if "native" in groups:
        bench.one_copy(4)
        bench.one_copy(128)
        bench.thrust()
    if "first" in groups:
        for mebibytes in (256, 4096):
            bench.first_copy(mebibytes)
            bench.first_copy(mebibytes, "down")
    if "registration" in groups:
        for unit in ("s", "B"):
            bench.registration(450, unit)
            bench.registration(4500, unit)
    if "pytorch" in groups:
        if not all(map(importlib.util.find_spec, ["torch", "transformers", "accelerate"])):
            sys.exit("The PyTorch rows need torch, transformers and accelerate.")
        with tempfile.TemporaryDirectory(dir=bench.build) as model_folder:
            pytorch(bench, model_folder)
    if "front" in groups:
        front(bench)
    if "waits" in groups:
        print("\n| Request | NVIDIA's | Ours, with park | Speed-up | Our share of a core |")
        print("|---|---:|---:|---|---:|")
        bench.requests([str(bench.build / "bench/requests")])
        if importlib.util.find_spec("torch"):
            bench.requests([sys.executable, str(PROGRAMS / "torch_requests.py")])
    if "soak" in groups:
        print("\n| Soak | Took | Resident KiB | Heap KiB | Device KiB | Threads | Descriptors |")
        print("|---|---|---|---|---|---|---|")
        bench.soak("NVIDIA's", 0, {})
        bench.soak("Ours", 1, {})
        bench.soak("Ours, with park and the cache", 1, CACHE | PARK)
        bench.soak("NVIDIA's, reloading the kernel", 0, {}, "reload")
        bench.soak("Ours, reloading the kernel", 1, {}, "reload")


if __name__ == "__main__":
    main()
