"""Moves tensors between the first device and the last, which may be the same one.

It avoids cuBLAS, whose own runtime refuses the test driver that shows one card as two.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import torch
from counters import require_staged


def round_trips(device):
    sent = torch.arange(12 << 20, dtype=torch.int32)
    return all(torch.equal((sent.to(device) + n).cpu(), sent + n) for n in range(4))


def fit_a_line(first, last):
    """The data is on one device, and the weights are on the other."""
    inputs = torch.linspace(-1, 1, 1 << 22).to(first)
    weight = torch.zeros(1, device=last, requires_grad=True)
    for _ in range(5):
        loss = ((inputs.to(last) * weight).to(first) - 3 * inputs).square().mean()
        loss.backward()
        with torch.no_grad():
            weight -= weight.grad
            weight.grad = None
        print(loss.item().hex())


def main():
    # torch.cuda.device_count asks NVML, which sees one card.
    devices = ["cuda:0", f"cuda:{torch._C._cuda_getDeviceCount() - 1}"]
    assert devices[1] != "cuda:0" or os.environ["EXPECT_RUNTIME"] == "vendor"
    with ThreadPoolExecutor(2) as pool:
        print(list(pool.map(round_trips, devices)))
    fit_a_line(*devices)
    require_staged(2)


if __name__ == "__main__":
    main()
