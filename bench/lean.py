"""Compares `cudart-lite run --lean` with NVIDIA's defaults. Nothing else may use the device.

usage: lean.py BUILD
"""

import ctypes
import os
import random
import sys
from pathlib import Path

from whole_programs import PROGRAMS, Worker, amount, ratio

MIB = 1 << 20
BUDGET = 4 << 30
# More than fit in the budget, for NVIDIA's defaults and for lean mode.
SERVICES = (7, 10)


class Device:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        context = ctypes.c_void_p()
        assert self.driver.cuInit(0) == 0
        assert self.driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
        assert self.driver.cuCtxSetCurrent(context) == 0

    def free_bytes(self) -> int:
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        assert self.driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
        return free.value

    def bytes_taken_by(self, worker: Worker, step: str) -> int:
        before = self.free_bytes()
        worker.do(step)
        return before - self.free_bytes()

    def hold_all_but(self, size: int) -> ctypes.c_void_p:
        address = ctypes.c_void_p()
        rest = ctypes.c_size_t(self.free_bytes() - size)
        assert self.driver.cuMemAlloc_v2(ctypes.byref(address), rest) == 0
        return address


def hire(build: Path, command: list[str], counts: tuple[int, int]) -> list[list[Worker]]:
    """Returns those on NVIDIA's defaults, and those in lean mode."""
    launcher = [str(build / "bin/cudart-lite"), "run", "--require", "--lean"]
    teams = [
        [Worker(command, dict(os.environ)) for _ in range(counts[0])],
        [
            Worker(launcher + command, {**os.environ, "EXPECT_DRIVER": "front"})
            for _ in range(counts[1])
        ],
    ]
    for worker in teams[0] + teams[1]:
        worker.answer()
    return teams


def dismiss(workers: list[Worker]) -> None:
    for worker in workers:
        assert worker.process.stdin
        worker.process.stdin.close()
    for worker in workers:
        worker.process.wait()


def print_sizes(name: str, vendor: float, lean: float) -> None:
    print(f"| {name} | {vendor / MIB:.0f} MiB | {lean / MIB:.0f} MiB | {lean / vendor:.0%} |")


def print_speeds(name: str, pair: list[Worker], step: str, rounds: int) -> None:
    seconds: list[list[float]] = [[], []]
    for _ in range(rounds + 1):
        for seat in random.sample(range(2), 2):
            seconds[seat].append(pair[seat].do(step))
    # Round 0 is a warm-up.
    vendor, lean = (each[1:] for each in seconds)
    print(f"| {name} | {amount(vendor, 's')} | {amount(lean, 's')} | {ratio(vendor, lean)} |")


def small_programs(build: Path, device: Device) -> None:
    pair = [team[0] for team in hire(build, [str(build / "bench/footprint")], (1, 1))]
    sizes = [device.bytes_taken_by(worker, "primary") for worker in pair]
    print_sizes("Device memory of an empty primary context", *sizes)
    print_sizes("Host memory of a one-kernel program", *(each.do("resident") for each in pair))
    print_speeds("4 kernels in each of 4 streams, queued by turns", pair, "by turns", 9)
    print_speeds("The same, queued stream after stream", pair, "in order", 9)
    sizes = [device.bytes_taken_by(worker, "own") for worker in pair]
    print_sizes("Device memory of an empty context from `cuCtxCreate`", *sizes)
    dismiss(pair)
    pair = [team[0] for team in hire(build, [str(build / "bench/static_worker")], (1, 1))]
    print_speeds("256 MiB up", pair, "upload", 3)
    print_speeds("256 MiB down", pair, "download", 3)
    dismiss(pair)


def count_that_fit(device: Device, team: list[Worker], size_of_first: int) -> int:
    """The first is already serving."""
    ballast = device.hold_all_but(BUDGET - size_of_first)
    count = next(n for n, worker in enumerate(team) if not worker.do("1"))
    assert all(worker.do("1") for worker in team[:count])
    assert device.driver.cuMemFree_v2(ballast) == 0
    return count


def services(build: Path, device: Device) -> None:
    teams = hire(build, [sys.executable, str(PROGRAMS / "resnet_service.py")], SERVICES)
    pair = [team[0] for team in teams]
    sizes = [device.bytes_taken_by(worker, "50") for worker in pair]
    print_sizes("Device memory of a ResNet-18 service", *sizes)
    print_speeds("One request to that service", pair, "20", 15)
    counts = [count_that_fit(device, team, size) for team, size in zip(teams, sizes)]
    print(f"| Such services that fit in {BUDGET >> 30} GiB | {counts[0]} | {counts[1]} | |")
    dismiss(teams[0] + teams[1])


def main() -> None:
    build, device = Path(sys.argv[1]).resolve(), Device()
    print("| Measure | NVIDIA's defaults | Lean | Share, or speed-up |\n|---|---|---|---|")
    small_programs(build, device)
    services(build, device)


if __name__ == "__main__":
    main()
