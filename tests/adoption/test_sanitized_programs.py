"""A correct program that is built with a sanitizer gets no report from our threads."""

import pytest

PROGRAM = """#include "cudart_lite.h"
#include <stdlib.h>
int main(void) {
    enum { SIZE = (8 << 20) + 37, WIDTH = 100, ROWS = 50000 };
    char *device, *host = calloc(1, SIZE);
    unsigned long long staged = 0;
    int failed = cudaMalloc((void **)&device, SIZE);
    for (int round = 0; round < 3; round++) {
        host[SIZE - 1]++, host[1]++;
        failed |= cudaMemcpy(device + 1, host + 1, SIZE - 1, cudaMemcpyDefault);
        failed |= cudaMemcpy(host + 1, device + 1, SIZE - 1, cudaMemcpyDefault);
        host[1]++;
        failed |= cudaMemcpy2D(host, 128, device, WIDTH, WIDTH, ROWS, cudaMemcpyDefault);
    }
    failed |= cudartLiteGetCounter("ring.copies", &staged);
    return failed || staged != 9 || host[SIZE - 1] != 3;
}"""


def test_thread_sanitizer_sees_no_race(build, source, tmp_path):
    program, code = tmp_path / "app", tmp_path / "app.c"
    code.write_text(PROGRAM)
    command = [
        build.c_compiler,
        "-g",
        "-fsanitize=thread",
        f"-I{source}/include",
        code,
        build.library,
    ]
    if build.attempt([*command, "-o", program]).returncode != 0:
        pytest.skip("the compiler has no ThreadSanitizer")
    # The simulated device copies with memmove, which a real one does not.
    (tmp_path / "ignored").write_text("called_from_lib:libcuda.so.1\n")
    env = {"CUDART_LITE_COPY_THREADS": "3", "TSAN_OPTIONS": f"suppressions={tmp_path}/ignored"}
    build.run([program], "lite", "simulated", env=env)
