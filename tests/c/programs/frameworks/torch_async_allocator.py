"""PyTorch's cudaMallocAsync allocator, across streams and in a graph."""

import os

os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "backend:cudaMallocAsync"

import torch

assert torch.cuda.get_allocator_backend() == "cudaMallocAsync"
host = torch.arange(1 << 22, dtype=torch.float64)
values = host.cuda()
side = torch.cuda.Stream()
side.wait_stream(torch.cuda.current_stream())
with torch.cuda.stream(side):
    for _ in range(10):
        values = values + 1
torch.cuda.current_stream().wait_stream(side)
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    doubled = values * 2
graph.replay()
assert torch.equal(doubled.cpu(), 2 * (host + 10))
print(doubled.sum().item())
