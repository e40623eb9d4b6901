"""What torch.profiler and NVML report about a program that stages its copies."""

import pynvml
import torch
from counters import require_staged
from torch.profiler import ProfilerActivity, profile

host = torch.ones(1 << 25)
host.cuda().cpu()
with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) as profiler:
    result = host.cuda().mul_(3).cumsum(0).cpu()
on_device = [event.name for event in profiler.events() if event.device_type.name == "CUDA"]
# A staged copy shows as several pinned copies and one between host memory, so only the directions
# across the link are compared.
print(sorted({name[:11] for name in on_device if name.startswith("Memcpy")} - {"Memcpy HtoH"}))
print([name for name in on_device if not name.startswith("Mem")], float(result[1000]))

pynvml.nvmlInit()
print(pynvml.nvmlDeviceGetName(pynvml.nvmlDeviceGetHandleByIndex(0)))
print(pynvml.nvmlSystemGetCudaDriverVersion())
require_staged(2)
