#include "known_packages.h"

#include <stddef.h>

const KnownPackage KNOWN_PACKAGES[] = {{"torch", "torch/lib/libc10_cuda.so", false, NULL},
                                       {"cupy", "cupy", true, "asarray"},
                                       {"numba", "numba", true, NULL},
                                       {"cuda-bindings", "cuda/bindings", true, NULL},
                                       {"jax", "jax_plugins/xla_cuda*", true, "every copy"}};
