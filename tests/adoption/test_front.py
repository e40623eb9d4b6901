"""The driver front under the launcher, on the simulated driver."""

import json
import re
import shutil

import pytest
from launching import NO_FRONT, relinked_elsewhere, succeeds
from tools import dynamic_entries, exports, output_of

STAGED = "staged 2\n"
# Wraps dlsym and cuGetProcAddress, as GPU memory limiters do.
LIMITER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
static void *real(void *library, const char *name) {
    void *(*find)(void *, const char *) = dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.2.5");
    find = find ? find : dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.17");
    void *volatile found = find(library, name);
    return found;
}
static int (*allocate)(void *, size_t);
static int limited(void *memory, size_t size) { puts("limited"); return allocate(memory, size); }
static int look_up_2(const char *name, void **function, int version, long flags, void *status) {
    int (*next)(const char *, void **, int, long, void *) =
        real(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2");
    const int result = next(name, function, version, flags, status);
    if (strcmp(name, "cuMemAlloc") == 0)
        allocate = *function, *function = limited;
    return result;
}
static int look_up(const char *name, void **function, int version, long flags) {
    return look_up_2(name, function, version, flags, 0);
}
void *dlsym(void *library, const char *name) {
    return !strcmp(name, "cuGetProcAddress") ? (void *)look_up
         : !strcmp(name, "cuGetProcAddress_v2") ? (void *)look_up_2 : real(library, name);
}"""


@pytest.fixture
def client(source, compile_c):
    return compile_c("client", (source / "tests/adoption/driver_client.c").read_text(), "-ldl")


@pytest.fixture
def on():
    """The front stages from the first copy."""
    return {"CUDART_LITE_COPY_THREADS": "2"}


@pytest.fixture
def own_driver(build, tmp_path):
    """A folder with a driver, under both of its names."""
    (tmp_path / "driver").mkdir()
    shutil.copy(build.drivers / "simulated/libcuda.so.1", tmp_path / "driver")
    (tmp_path / "driver/libcuda.so").symlink_to("libcuda.so.1")
    return tmp_path / "driver"


def test_is_on_with_no_setting(run, client):
    succeeds(run(client), "staged 0\n")


def test_reaches_a_program_behind_scripts_with_no_flag(run, client, on, tmp_path):
    script = tmp_path / "start"
    script.write_text(f"#!/bin/sh\nexec env timeout 60 {client}\n")
    script.chmod(0o755)
    succeeds(run("--require", script, env=on), STAGED)


@pytest.mark.parametrize("setting", ["CUDART_LITE_DISABLE=1", "CUDART_LITE_DRIVER_FRONT=0"])
def test_a_child_can_do_without_it(build, run, client, on, setting):
    succeeds(run("env", setting, client, env=on), "no front\n")
    succeeds(run("env", setting, build.command, "run", "--cuda=13", client, env=on), "no front\n")


def test_each_process_logs_what_serves_it(build, source, run, client, on, tmp_path):
    env = on | {"CUDART_LITE_LOG": "info"}
    lines = run("sh", "-c", f"true; {client}; true", env=env).stderr.splitlines()
    assert len(lines) == 2 and "driver front active" in lines[0]
    assert lines[0].endswith(f"the driver is {build.drivers}/simulated/libcuda.so.1")
    assert lines[1].endswith(f"staged {10 << 20} bytes in 2 copies")
    log = run(relinked_elsewhere(build, source, tmp_path), env=env).stderr
    assert log.count("] active: ") == log.count("driver front active") == log.count("staged") == 1


def test_serves_a_static_runtime(build, source, run, on, tmp_path):
    """NVIDIA's runtime refuses the simulated driver, so this shows only that it loads the front."""
    sources = [source / "tests/consumers" / name for name in ("main.c", "answer.cu")]
    program = tmp_path / "program"
    output_of(build.nvcc, f"-L{build.vendor_library.parent}", *sources, "-o", program)
    env = on | {"EXPECT_RUNTIME": "vendor"}
    plain, served = build.attempt([program], env=env), run("--require", program, env=env)
    assert (served.returncode, served.stdout, served.stderr) == (
        plain.returncode,
        plain.stdout,
        plain.stderr,
    )
    assert "driver front active" in run(program, env=env | {"CUDART_LITE_LOG": "info"}).stderr
    text = build.attempt([build.command, "doctor", program], env=on).stdout
    assert "linked statically" in text and "from the driver front" in text
    report = json.loads(build.attempt([build.command, "doctor", "--json", program], env=on).stdout)
    assert report["healthy"] and report["driver_front"]
    assert report["file"]["static_runtime"] == "nvidia" and not report["file"]["runtime_serves"]


@pytest.mark.parametrize("order", ["$HOOK:$LD_PRELOAD", "$LD_PRELOAD:$HOOK"])
def test_beside_a_memory_limiter(build, run, client, compile_c, on, order):
    env = on | {"HOOK": str(compile_c("limiter.so", LIMITER, "-shared", "-fPIC", "-ldl"))}
    done = run("--cuda=13", "sh", "-c", f"LD_PRELOAD={order} {client}", env=env)
    succeeds(done, f"limited\n{STAGED}")
    demo = f"LD_PRELOAD={order} {build.root}/examples/demo"
    done = run("--cuda=13", "sh", "-c", demo, env=env | {"CUDART_LITE_LOG": "info"})
    assert "limited" in done.stdout and "every byte matches" in done.stdout
    assert re.search(r"staged [1-9]", done.stderr)


def test_the_short_name_opens_it_only_where_the_driver_has_one(run, client, on, own_driver):
    succeeds(run(client, "libcuda.so", env=on | {"LD_LIBRARY_PATH": str(own_driver)}), STAGED)
    assert run(client, "libcuda.so", env=on).stdout != STAGED


def test_programs_still_link_to_the_driver(build, run, on, own_driver, tmp_path):
    (tmp_path / "main.c").write_text("int cuInit(int); int main(void) { return cuInit(0); }")
    folders = '$(echo ":$LD_LIBRARY_PATH" | sed "s/:/ -L/g")'
    script = f"TMPDIR=. {build.c_compiler} main.c {folders} -lcuda && CUDART_LITE_LOG=info ./a.out"
    env = on | {"LD_LIBRARY_PATH": str(own_driver)}
    done = run("sh", "-c", script, env=env, cwd=tmp_path)
    assert done.returncode == 0 and "driver front active" in done.stderr


@pytest.mark.parametrize(("driver", "words"), [("missing", "no driver"), ("stub", "12.1 or later")])
def test_doctor_says_where_it_has_no_driver_to_serve(build, driver, words):
    assert words in build.attempt([build.command, "doctor"], driver=driver).stdout


def test_doctor_names_each_packages_route(build, environment, add_wheel, on):
    python, packages = environment
    add_wheel(packages, "nvidia/cu13/lib", build.vendor_library)
    for folder in ("torch/lib", "cupy", "numba", "jax_plugins/xla_cuda13"):
        (packages / folder).mkdir(parents=True)
    (packages / "torch/lib/libc10_cuda.so").touch()
    off, served = (
        build.attempt([build.command, "doctor", python], env=env).stdout for env in (NO_FRONT, on)
    )
    assert re.search("torch calls the shared runtime.*from our runtime", off)
    assert "numba calls the driver, and gains nothing without" in off
    assert re.search("cupy.*from the driver front; it pins memory itself for asarray", served)
    report = json.loads(build.attempt([build.command, "doctor", "--json", python]).stdout)
    assert [tuple(package.values()) for package in report["file"]["packages"]] == [
        ("torch", "runtime", None),
        ("cupy", "driver", "asarray"),
        ("numba", "driver", None),
        ("jax", "driver", "every copy"),
    ]


def listed(build, source, functions):
    """Returns the symbol and the version of each row."""
    text = f'#include "hooks/list.h"\n#define X(s, v, ...) @ #s v\n{functions}(X)'
    flags = ["-E", "-P", f"-I{source}/src", f"-I{build.vendor_include}", "-"]
    rows = re.findall(r'@ "(\w+)" (\d+)', output_of(build.c_compiler, *flags, stdin=text))
    assert len(rows) > 50
    return {symbol: int(version) for symbol, version in rows}


@pytest.mark.parametrize(("name", "functions"), [("front", "HOOKED"), ("recorder", "LISTED")])
def test_exports_what_every_driver_has_and_needs_only_glibc(build, source, name, functions):
    front = build.front / f"cudart-lite-{name}.so"
    rows = listed(build, source, f"{functions}_FUNCTIONS")
    early = {symbol for symbol, version in rows.items() if version <= 12010}
    own = {"cudartLiteFrontFunction", "cudartLiteGetFrontCounter", "cudartLiteRuntimeStarts"}
    if name == "recorder":
        unlisted = (build.top / "generated/unlisted_functions.h").read_text().split("#define")[1]
        early |= set(re.findall(r"X\((cu\w+)", unlisted))
        own |= {f"cudartLiteRuntimeCall{end}" for end in ("Begins", "Ends")}
        own |= {f"cudartLiteTensor{event}" for event in ("Changed", "Refused")}
    assert set(exports(front)) == early | own
    for file in (front, build.front / f"preload/cudart-lite-preload-{name}.so"):
        for needed in dynamic_entries(file, "NEEDED"):
            assert re.match(r"lib(c|dl|pthread|cuda)\.so|ld-linux|.*lite-restart", needed)


def test_each_row_has_the_signature_that_nvidias_header_gives(build, source):
    text = '#include <cudaTypedefs.h>\n#include "hooks/list.h"\n'
    # The header shows these first forms only to NVIDIA's own build.
    for name in ("PFN_cuDevicePrimaryCtxRelease", "PFN_cuDevicePrimaryCtxReset"):
        text += f"typedef {name}_v11000 {name}_v7000;\n"
    for symbol, version in listed(build, source, "LISTED_FUNCTIONS").items():
        name, stream = re.fullmatch(r"([^_]+)(?:_v\d)?(_pt\w\w)?", symbol).groups("")
        same = f"__builtin_types_compatible_p(Type_{symbol} *, PFN_{name}_v{version}{stream})"
        text += f'_Static_assert({same}, "{symbol}");\n'
    flags = ["-fsyntax-only", f"-I{source}/src", f"-I{build.vendor_include}", "-xc", "-"]
    assert output_of(build.c_compiler, *flags, stdin=text) == ""
