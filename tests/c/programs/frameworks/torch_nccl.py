"""torch.distributed on NCCL, with one rank."""

import os

import torch
import torch.distributed as distributed

os.environ["NCCL_SOCKET_IFNAME"] = "lo"
torch.manual_seed(0)
distributed.init_process_group(
    "nccl", store=distributed.HashStore(), rank=0, world_size=1, device_id=torch.device("cuda:0")
)
values = torch.arange(1024.0).cuda()
gathered = torch.empty_like(values)
distributed.all_reduce(values)
distributed.all_gather_into_tensor(gathered, values)
assert torch.equal(gathered.cpu(), torch.arange(1024.0))
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1024, 1).cuda())
model(values).backward()
assert torch.equal(model.module.weight.grad[0], values)
print(gathered.sum().item())
distributed.destroy_process_group()
