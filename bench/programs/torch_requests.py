"""Times 20 ms requests that end in .cpu(). Each line is a name, seconds and CPU seconds."""

import ctypes
import os
import time

import torch

REQUESTS = 20


def main() -> None:
    ours = hasattr(ctypes.CDLL(None), "cudartLiteGetCounter")
    assert ours == (os.environ["EXPECT_RUNTIME"] == "lite")
    cycles = 20 * torch.cuda.get_device_properties(0).clock_rate  # which is in kHz
    for name, size in (("4 KiB", 4 << 10), ("64 KiB", 64 << 10), ("4 MiB", 4 << 20)):
        result = torch.ones(size, dtype=torch.uint8, device="cuda")
        for _ in range(300):
            result.cpu()
        start, cpu_start = time.perf_counter(), time.process_time()
        for _ in range(REQUESTS):
            torch.cuda._sleep(cycles)
            assert result.cpu()[-1] == 1
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        print(
            f"PyTorch, 20 ms, then .cpu() of {name};{seconds / REQUESTS};{cpu_seconds / REQUESTS}"
        )


if __name__ == "__main__":
    main()
