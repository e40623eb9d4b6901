"""Copies to and from a kernel, on the default stream and on another."""

import zlib

import numpy
from counters import require_staged
from numba import cuda


@cuda.jit
def add_index(values):
    index = cuda.grid(1)
    values[index] += index


host = numpy.ones(1 << 24, numpy.uint32)
for stream in (0, cuda.stream(), 0):
    device = cuda.to_device(host, stream)
    add_index[host.size // 256, 256, stream](device)
    host = device.copy_to_host(stream=stream)
    cuda.synchronize()
    print(zlib.crc32(host))
require_staged(3)
