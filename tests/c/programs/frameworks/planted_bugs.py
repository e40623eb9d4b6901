"""Has the bug that its arguments name, for `cudart-lite report` to find.

usage: planted_bugs.py torch | cupy  fault | exhaust
       planted_bugs.py torch  backward | limit | recover | rank
"""

import contextlib
import os
import sys
import time

from counters import counter

GIB = 1 << 30


def with_torch(bug):
    import torch

    torch.empty(2 * GIB, dtype=torch.uint8, device="cuda")  # torch freed
    held = torch.zeros(GIB, dtype=torch.uint8, device="cuda")  # torch hoard
    assert counter("ring.copies") is not None
    if bug == "exhaust":
        torch.empty(1024 * GIB, dtype=torch.uint8, device="cuda")  # torch too much
    if bug == "limit":
        torch.cuda.set_per_process_memory_fraction(0.04)
        torch.empty(8 * GIB, dtype=torch.uint8, device="cuda")  # torch past the limit
    if bug == "recover":
        with contextlib.suppress(torch.OutOfMemoryError):
            torch.empty(1024 * GIB, dtype=torch.uint8, device="cuda")
        sys.exit((held + 1)[0].item() != 1)
    if bug == "rank":
        (held + 1)[0].item()
        print("ready", flush=True)
        if os.environ["RANK"] == "2":
            torch.cuda._sleep(60_000_000_000)  # torch endless
            (held + 1)[0].item()  # torch hangs
        time.sleep(60)
    if bug == "backward":
        weights = torch.randn(100, 64, device="cuda", requires_grad=True)
        rows = torch.randint(0, 100, (50, 64), device="cuda")
        loss = weights.gather(0, rows).sum()
        rows.data[3, 3] = 10**9
        loss.backward()  # torch backward
        weights.grad.sum().item()
    places = torch.tensor([2 * GIB], device="cuda")
    (held + 1).sum()
    picked = held[places]  # torch astray
    (picked + 1).cpu()


def with_cupy(bug):
    import cupy

    held = cupy.zeros(GIB, cupy.uint8)  # cupy hoard
    assert counter("ring.copies") is not None
    if bug == "exhaust":
        cupy.empty(1024 * GIB, cupy.uint8)  # cupy too much
    source = 'extern "C" __global__ void astray(char *p) { p[(size_t)threadIdx.x << 42] = 1; }'
    (held + 1).sum()
    cupy.RawKernel(source, "astray")((2,), (64,), (held,))  # cupy astray
    held[:4].get()


if __name__ == "__main__":
    {"torch": with_torch, "cupy": with_cupy}[sys.argv[1]](sys.argv[2])
