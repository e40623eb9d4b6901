#include "cli/python.h"

void note_known_packages(List folders, Survey *survey) {
    for (size_t folder = 0; folder < folders.count; folder++)
        for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++)
            survey->has_package[i] |=
                files_matching(folders.items[folder], KNOWN_PACKAGES[i].files).count > 0;
}

void survey_packages(List folders, Survey *survey) {
    /* NVIDIA's wheels, copies bundled in other wheels, and a conda environment. */
    static const char *const PLACES[] = {"nvidia/*/lib", "torch/lib", "*.libs",
                                         "../../../conda-meta/../lib"};
    for (size_t i = 0; i < folders.count; i++) {
        if (!*folders.items[i])
            continue;
        for (size_t place = 0; place < sizeof PLACES / sizeof *PLACES; place++) {
            const List files =
                files_matching(folders.items[i], format("%s/libcudart*.so.*", PLACES[place]));
            for (size_t file = 0; file < files.count; file++)
                survey_runtime(files.items[file], survey);
        }
        /* PyTorch may be built against a toolkit outside the environment. */
        const char *torch = format("%s/torch/lib/libc10_cuda.so", folders.items[i]);
        if (survey_header(torch, survey) == ELF_READ &&
            survey->needs[only_major(survey)].runtimes.count == 0)
            survey_file(torch, survey);
    }
}

const KnownPackage KNOWN_PACKAGES[] = {{"torch", "torch/lib/libc10_cuda.so", false, NULL},
                                       {"cupy", "cupy", true, "asarray"},
                                       {"numba", "numba", true, NULL},
                                       {"cuda-bindings", "cuda/bindings", true, NULL},
                                       {"jax", "jax_plugins/xla_cuda*", true, "every copy"}};
