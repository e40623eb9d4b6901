"""torch.compile, with the CUDA graphs of its reduce-overhead mode."""

import os

os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"

import torch


def activation(x, weight):
    return torch.sin(x @ weight) * 2 + x


torch.manual_seed(0)
compiled = torch.compile(activation, mode="reduce-overhead")
weight = torch.randn(64, 64).cuda()
for _ in range(4):
    x = torch.randn(64, 64).cuda()
    result = compiled(x, weight)
    torch.testing.assert_close(result, activation(x, weight))
    print(result.double().sum().item().hex())
