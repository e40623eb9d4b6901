"""Does the training steps named on each line of input, and prints the seconds of one."""

import sys
import time
from typing import Any

import torch
from torch import nn

# Width, layers and rows of a batch.
SHAPES = {"GPU-bound": (4096, 8, 16384), "launch-bound": (64, 24, 16)}


def trainer(width: int, layers: int, rows: int) -> Any:
    blocks = [part for _ in range(layers) for part in (nn.Linear(width, width), nn.GELU())]
    model = nn.Sequential(*blocks)
    optimizer = torch.optim.SGD(model.parameters(), 1e-3, foreach=False)
    batch = torch.randn(rows, width)

    def step() -> Any:
        optimizer.zero_grad()
        loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()
        return loss

    return step


def main() -> None:
    torch.set_default_device("cuda")
    torch.set_default_dtype(torch.bfloat16)
    steps = {name: trainer(*shape) for name, shape in SHAPES.items()}
    print("ready", flush=True)
    for line in sys.stdin:
        name, count = line.split()
        torch.cuda.synchronize()
        start = time.perf_counter()
        losses = [steps[name]().detach() for _ in range(int(count))]
        assert losses[-1].isfinite()
        print((time.perf_counter() - start) / int(count), flush=True)


if __name__ == "__main__":
    main()
