#include "cli/python.h"
#include "cli/known_packages.h"
#include <stddef.h>

static void note_known_packages(const char *folder, Survey *survey) {
    for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++)
        survey->has_package[i] |= files_matching(folder, KNOWN_PACKAGES[i].files).count > 0;
}

void survey_packages(List folders, Survey *survey) {
    /* NVIDIA's wheels, copies bundled in other wheels, and a conda environment. */
    static const char *const PLACES[] = {"nvidia/*/lib", "torch/lib", "*.libs",
                                         "../../../conda-meta/../lib"};
    for (size_t i = 0; i < folders.count; i++) {
        if (!*folders.items[i])
            continue;
        note_known_packages(folders.items[i], survey);
        for (size_t place = 0; place < sizeof PLACES / sizeof *PLACES; place++) {
            const List files =
                files_matching(folders.items[i], format("%s/libcudart*.so.*", PLACES[place]));
            for (size_t file = 0; file < files.count; file++)
                survey_runtime(files.items[file], survey);
        }
        /* PyTorch may be built against a toolkit outside the environment. */
        survey_file(format("%s/torch/lib/libc10_cuda.so", folders.items[i]), survey);
    }
}

const KnownPackage KNOWN_PACKAGES[] = {{"torch", "torch/lib/libc10_cuda.so", false, NULL},
                                       {"cupy", "cupy", true, "asarray"},
                                       {"numba", "numba", true, NULL},
                                       {"cuda-bindings", "cuda/bindings", true, NULL},
                                       {"jax", "jax_plugins/xla_cuda*", true, "every copy"}};
