"""Does a burst of the work named on each line of input, and prints its seconds.

usage: driver_worker.py cupy | numba | cuda.bindings
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy

LARGE, SMALL, REPEATS = 256 << 20, 4 << 10, 1000


class Client(NamedTuple):
    allocate: Callable[[int], Any]
    upload: Callable[[Any, Any], Any]
    download: Callable[[Any, Any], Any]
    launch: Callable[[Any], Any]
    wait: Callable[[], Any]


def cupy_client() -> Client:
    import cupy

    return Client(
        lambda size: cupy.empty(size, numpy.uint8),
        lambda device, host: device.set(host),
        lambda device, host: device.get(out=host),
        lambda device: cupy.negative(device, out=device),
        cupy.cuda.runtime.deviceSynchronize,
    )


def numba_client() -> Client:
    from numba import cuda

    def add_one(values: Any) -> None:
        values[0] += 1

    return Client(
        lambda size: cuda.device_array(size, numpy.uint8),
        lambda device, host: device.copy_to_device(host),
        lambda device, host: device.copy_to_host(host),
        cuda.jit(add_one)[1, 1],
        cuda.synchronize,
    )


def bindings_client() -> Client:
    from cuda.bindings import driver

    def must(result: Any) -> Any:
        assert result[0] == driver.CUresult.CUDA_SUCCESS, result
        return result[-1]

    must(driver.cuInit(0))
    must(driver.cuCtxSetCurrent(must(driver.cuDevicePrimaryCtxRetain(0))))
    ptx = b".version 8.0\n.target sm_75\n.address_size 64\n.entry idle() { ret; }\0"
    kernel = must(driver.cuModuleGetFunction(must(driver.cuModuleLoadData(ptx)), b"idle"))
    return Client(
        lambda size: must(driver.cuMemAlloc(size)),
        lambda device, host: must(driver.cuMemcpyHtoD(device, host, host.size)),
        lambda device, host: must(driver.cuMemcpyDtoH(host, device, host.size)),
        lambda _: must(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0)),
        lambda: must(driver.cuCtxSynchronize()),
    )


def require_staging() -> None:
    read = getattr(ctypes.CDLL("libcuda.so.1"), "cudartLiteGetFrontCounter", None)
    assert bool(read) == (os.environ.get("EXPECT_DRIVER") == "front")
    copies = ctypes.c_ulonglong()
    assert not read or (read(b"ring.copies", ctypes.byref(copies)) == 0 and copies.value > 0)


def main() -> None:
    clients = {"cupy": cupy_client, "numba": numba_client, "cuda.bindings": bindings_client}
    client = clients[sys.argv[1]]()
    devices = {size: client.allocate(size) for size in (LARGE, SMALL)}
    hosts = {size: numpy.empty((2, size), numpy.uint8) for size in devices}

    def time_each(repeats: int, call: Callable[..., Any], *arguments: Any) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            call(*arguments)
        client.wait()
        return (time.perf_counter() - start) / repeats

    def do(work: str) -> float:
        if work == "launch":
            return time_each(REPEATS, client.launch, devices[SMALL])
        size, repeats = (SMALL, REPEATS) if work.startswith("small") else (LARGE, 1)
        source, destination = hosts[size]
        source[:: SMALL - 1] += 1
        up = time_each(repeats, client.upload, devices[size], source)
        down = time_each(repeats, client.download, devices[size], destination)
        assert numpy.array_equal(source.view(numpy.uint64), destination.view(numpy.uint64))
        if size == LARGE:
            require_staging()
        return up if work.endswith("upload") else down

    print("ready", flush=True)
    for line in sys.stdin:
        print(do(line.strip()), flush=True)


if __name__ == "__main__":
    main()
