"""cudart-lite image --root. Whole programs run from a root in tests/c/programs."""

import os

import pytest

from harness import Root


@pytest.fixture
def root(build, tmp_path):
    if not Root.can_enter():
        pytest.skip("needs chroot")
    return lambda *arguments: Root(build, tmp_path / "root", *arguments)


def test_the_demo_takes_under_5_mb_and_runs(build, root):
    made = root(build.root / "examples/demo")
    assert sum(path.lstat().st_size for path in made.path.rglob("*")) < 5_000_000
    assert not list(made.path.rglob("libcuda.so*"))
    assert "no NVIDIA driver was found" in made.run(None, {"CUDART_LITE_LOG": "error"}).stderr
    done = made.run("simulated", {"CUDART_LITE_LOG": "info"})
    assert "every byte matches" in done.stdout and "active: version" in done.stderr


def test_named_libraries_and_both_runtime_names_open(root, compile_c):
    inner = compile_c(
        "libinner.so", "int inner(void) { return 1; }", "-shared", "-Wl,-soname,libinner.so"
    )
    text = "int inner(void); int late(void) { return inner(); }"
    late = compile_c("liblate.so", text, "-shared", "-fPIC", inner, f"-Wl,-rpath,{inner.parent}")
    text = """#include <dlfcn.h>
int main(void) {
    void *plain = dlopen("libcudart.so", RTLD_NOW);
    return !dlopen("liblate.so", RTLD_NOW) || plain != dlopen("libcudart.so.13", RTLD_NOW) ||
           !plain || !dlsym(plain, "cudartLiteGetCounter");
}"""
    assert root(compile_c("opener", text, "-ldl"), "--with", late).run(None).returncode == 0


def test_refusals(build, fake_runtime, caller_of, tmp_path):
    make = [build.command, "image", "--cuda=13", "--root"]
    other = caller_of(fake_runtime("libcudart.so.11.0", "v", "cudaFree"), "cudaFree")
    lost = fake_runtime("liblost.so", "v", "lost")
    needy = caller_of(lost, "lost", name="needy")
    lost.unlink()
    for program, complaint in (
        (other, "needs libcudart.so.11.0"),
        (needy, "liblost.so was not found"),
        (os.devnull, "not a dynamically"),
    ):
        done = build.attempt([*make, tmp_path / f"root{len(complaint)}", program])
        assert done.returncode == 1 and complaint in done.stderr
    assert "is not empty" in build.attempt([*make, tmp_path, build.root / "examples/demo"]).stderr
