"""Has the bug that its arguments name, for `cudart-lite report` to find.

usage: planted_bugs.py torch | cupy  fault | exhaust
"""

import sys

from counters import counter

GIB = 1 << 30


def with_torch(bug):
    import torch

    held = torch.zeros(GIB, dtype=torch.uint8, device="cuda")  # torch hoard
    assert counter("ring.copies") is not None
    if bug == "exhaust":
        torch.empty(1024 * GIB, dtype=torch.uint8, device="cuda")  # torch too much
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
