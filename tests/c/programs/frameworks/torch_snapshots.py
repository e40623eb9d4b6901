"""Takes snapshots of tensors while another thread steps them, and drops the snapshots again."""

import statistics
import threading
import time
from pathlib import Path

import torch
from counters import require_staged

MIB = 1 << 20


def resident_mib():
    fields = Path("/proc/self/status").read_text().split()
    return int(fields[fields.index("RssAnon:") + 1]) >> 10


def count_mixed_snapshots():
    """A product goes through cuBLAS's own runtime, and a sum through the one under test."""
    weights = torch.zeros(4096, 8192, device="cuda")
    column, row = torch.ones(4096, 2, device="cuda"), torch.ones(2, 8192, device="cuda")
    done = threading.Event()

    def train():
        while not done.wait(0.001):
            weights.add_(1).addmm_(column, row)

    trainer = threading.Thread(target=train)
    trainer.start()
    extremes = []
    while len(set(extremes)) < 20:
        extremes.append(tuple(map(float, weights.cpu().aminmax())))
        time.sleep(0.002)
    done.set()
    trainer.join()
    return sum(low != high for low, high in extremes)


def dropped_snapshots_leave_the_heap():
    sizes = [MIB // 16, 8 * MIB, 22 * MIB, 2 * MIB, 23 * MIB] * 20
    model = [torch.ones(size, dtype=torch.uint8, device="cuda") for size in sizes]
    before, kept = resident_mib(), []
    for _ in range(16):
        snapshot = [tensor.cpu() for tensor in model]
        del snapshot
        kept.append(resident_mib() - before)
    # PyTorch's own small allocations hold the heap up now and then, on either runtime.
    return statistics.median(kept) < sum(sizes) // MIB // 2


def main():
    print("mixed snapshots:", count_mixed_snapshots())
    print("dropped snapshots leave the heap:", dropped_snapshots_leave_the_heap())
    require_staged(21)


if __name__ == "__main__":
    main()
