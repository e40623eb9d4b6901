"""Copies with set and get, around cuBLAS, cuFFT, cuSOLVER and a captured graph."""

import zlib

import cupy
import numpy
from counters import require_staged

host = numpy.random.default_rng(0).random((4096, 4096), numpy.float32)
device = cupy.empty_like(host)
for _ in range(3):
    device.set(host)
    assert numpy.array_equal(device.get(), host)

corner = device[:512, :512].copy()
for result in (device @ device, cupy.fft.rfft(device), cupy.linalg.inv(corner)):
    print(zlib.crc32(result.get().tobytes()))

device += 1
cupy.cuda.Device().synchronize()
with cupy.cuda.Stream(non_blocking=True) as stream:
    stream.begin_capture()
    device += 1
    graph = stream.end_capture()
    device.set(host, stream)
    graph.launch(stream)
    assert numpy.array_equal(device.get(stream), host + 1)
require_staged(4)
