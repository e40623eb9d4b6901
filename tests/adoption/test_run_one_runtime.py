"""Under the launcher one runtime answers, and it is what the program shipped with in all else."""

import shutil
import sys

import pytest
from launching import succeeds
from tools import output_of

from harness import Root

HEAD = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
int cudaSetDevice(int), cudaGetLastError(void), cudaFree(void *), cudaRuntimeGetVersion(int *);
#define OURS !!dlsym(RTLD_DEFAULT, "cudartLiteGetCounter")
"""
CLEARS_THROUGH_A_HANDLE = """
int main(int count, char **words) {
    int (*clear)(void) = dlsym(dlopen(words[1], RTLD_NOW), "cudaGetLastError");
    cudaSetDevice(99);
    const int first = clear();
    printf("%d %d %d\\n", OURS, first, cudaGetLastError());
}"""
HOOK = """
int cudaFree(void *memory) {
    puts("hooked");
    return ((int (*)(void *))dlsym(RTLD_NEXT, "cudaFree"))(memory);
}"""
FREES = 'int main(void) { printf("%d %d\\n", cudaFree(0), OURS); }'
VERSION = """
int main(void) {
    int version = 0, runtimes = 0;
    char line[999];
    cudaRuntimeGetVersion(&version);
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        runtimes += strstr(line, "libcudart") && strstr(line, "r-xp");
    printf("%d %d %d %d\\n", OURS, version, runtimes, !dlerror());
}"""

LATEST = {"SIM_DRIVER_VERSION": "13050"}


@pytest.fixture
def linked(build, compile_c):
    """A program with an RPATH to the library, as wheels have."""

    def linked(text, library=build.vendor_library, *flags):
        rpath = f"-Wl,--disable-new-dtags,-rpath,{library.parent}"
        return compile_c("program", HEAD + text, *flags, library, rpath, "-ldl")

    return linked


@pytest.fixture
def older_runtime(compile_c, tmp_path):
    """A stand-in that reports a version, and calls nothing."""

    def older_runtime(version, *flags):
        names = ("cudaFree", "cudaGetDriverEntryPoint")
        text = "".join(f"int {name}(void) {{ return 7; }}" for name in names)
        text += f"int cudaRuntimeGetVersion(int *v) {{ *v = {version}; return 0; }}"
        soname = f"libcudart.so.{version // 1000}"
        (tmp_path / "node.map").write_text(f"{soname} {{ global: *; }};")
        link = f"-Wl,-soname,{soname},--version-script={tmp_path}/node.map"
        return compile_c(f"shipped/{soname}", text, "-shared", "-fPIC", link, *flags)

    return older_runtime


@pytest.fixture
def bare(build):
    """No runtime of NVIDIA's on the search path."""
    return {"LD_LIBRARY_PATH": str(build.drivers / "simulated")}


@pytest.mark.parametrize(
    "way", ["path", "link", "copy", "renamed", "origin", "by name", "short", "ours"]
)
def test_every_way_of_opening_it_gives_the_linked_runtime(build, run, linked, tmp_path, way):
    folder = tmp_path / "x.libs"
    folder.mkdir()
    renamed = shutil.copy(build.vendor_library, folder / "libcudart-5b0f1c2e.so.13.0.96")
    (folder / "libcudart.so").symlink_to(renamed)
    name = {
        "path": build.vendor_library,
        "link": folder / "libcudart.so",
        "copy": shutil.copy(build.vendor_library, tmp_path / "libcudart.so.13"),
        "renamed": renamed,
        "origin": f"$ORIGIN/x.libs/{renamed.name}",
        "by name": renamed.name,
        "short": "libcudart.so",
        "ours": "libcudart_lite.so",
    }[way]
    env = {"LD_LIBRARY_PATH": f"{folder}:{build.drivers}/simulated"}
    succeeds(run(linked(CLEARS_THROUGH_A_HANDLE), name, env=env), "1 101 0\n")


def test_a_path_that_does_not_exist_still_fails(run, linked):
    text = 'int main(void) { cudaFree(0); return !!dlopen("/absent/libcudart.so.13", RTLD_NOW); }'
    succeeds(run(linked(text)), "")


def test_it_counts_as_loaded_only_once_it_was_asked_for(build, run, compile_c):
    text = """
    #define LOADED !!dlopen("libcudart.so.13", RTLD_NOW | RTLD_NOLOAD)
    int main(int count, char **words) {
        const int before = LOADED;
        dlopen(words[1], RTLD_NOW);
        printf("%d %d %d\\n", OURS, before, LOADED);
    }"""
    program = compile_c("finder", HEAD + text, "-ldl")
    succeeds(build.attempt([program, build.vendor_library]), "0 0 1\n")
    succeeds(run("--cuda=13", program, build.vendor_library), "1 0 1\n")


def test_dlopen_still_uses_the_callers_runpath_and_origin(run, compile_c, linked):
    for name in ("one", "two"):
        compile_c(f"lib/private/lib{name}.so", "int x;", "-shared")
    text = """int opens(void) {
        return dlopen("libone.so", RTLD_NOW) && dlopen("$ORIGIN/private/libtwo.so", RTLD_NOW); }"""
    runpath = "-Wl,--enable-new-dtags,-rpath,$ORIGIN/private"
    opener = compile_c("lib/libopener.so", HEAD + text, "-shared", "-fPIC", runpath)
    main = 'int opens(void); int main(void) { printf("%d %d\\n", OURS, opens()); }'
    succeeds(run("--cuda=13", compile_c("program", HEAD + main, opener, "-ldl")), "1 1\n")


def test_outranks_a_renamed_copy_that_the_program_needs(run, fake_runtime, caller_of):
    copy = fake_runtime("x.libs/libcudart.faf08d9a.so.13", "libcudart.so.13", "cudaFree")
    succeeds(run(caller_of(copy, "cudaFree")), "")


def test_a_child_bound_to_a_renamed_copy_opens_that_copy(build, run, fake_runtime, linked):
    names = ("cudaSetDevice", "cudaGetLastError", "cudaGetErrorName")
    copy = fake_runtime("x.libs/libcudart.faf08d9a.so.13", "libcudart.so.13", *names)
    program = linked(CLEARS_THROUGH_A_HANDLE, copy)
    succeeds(run("--cuda=13", "env", program, "libcudart.so.13"), "1 7 7\n")


@pytest.mark.parametrize("order", ["$HOOK:$LD_PRELOAD", "$LD_PRELOAD:$HOOK"])
def test_a_preloaded_hook_sees_calls_in_either_order(run, compile_c, linked, order):
    env = {"HOOK": str(compile_c("hook.so", HEAD + HOOK, "-shared", "-fPIC"))}
    command = f"LD_PRELOAD={order} {linked(FREES)}"
    succeeds(run("--cuda=13", "sh", "-c", command, env=env), "hooked\n0 1\n")


def test_a_linked_hook_sees_calls(build, run, compile_c, linked):
    hook = compile_c("hook.so", HEAD + HOOK, "-shared", "-fPIC")
    program = linked(FREES, build.vendor_library, "-Wl,--no-as-needed", hook)
    succeeds(run(program), "hooked\n0 1\n")


def test_a_profiler_finds_the_runtime_by_its_soname(run, linked):
    text = """
    int match(struct dl_phdr_info *file, size_t size, void *unused) {
        Dl_info holder;
        dladdr(dlsym(RTLD_DEFAULT, "cudartLiteGetCounter"), &holder);
        return strstr(file->dlpi_name, "/libcudart.so.13") &&
               (void *)file->dlpi_addr == holder.dli_fbase;
    }
    int main(void) { cudaFree(0); return !dl_iterate_phdr(match, 0); }"""
    succeeds(run(linked(text)), "")


@pytest.mark.parametrize("version", [12040, 13010])
def test_reports_the_version_that_it_replaces(run, linked, older_runtime, bare, version):
    program = linked(VERSION, older_runtime(version))
    succeeds(run(program, env=bare), f"1 {version} 1 1\n")
    succeeds(run(f"--cuda={version // 1000}", "env", program, env=bare), f"1 {version} 1 1\n")


def test_reports_the_version_of_a_renamed_copy(run, linked, older_runtime, bare):
    name = "libcudart-5b0f1c2e.so.12.4.127"
    built = older_runtime(12040, f"-Wl,-soname,{name}")
    succeeds(run(linked(VERSION, built.rename(built.with_name(name))), env=bare), "1 12040 2 1\n")


def test_nvidias_runtime_is_unloaded_after_giving_its_version(either, run, linked):
    version = 13000 if either.major == 13 else 12090
    succeeds(run(linked(VERSION, either.vendor_library)), f"1 {version} 1 1\n")


@pytest.mark.parametrize("by_name", [False, True])
def test_reports_the_version_of_what_was_opened(run, older_runtime, by_name):
    library = older_runtime(13020)
    script = """import ctypes, sys
runtime, version = ctypes.CDLL(sys.argv[1]), ctypes.c_int()
runtime.cudaRuntimeGetVersion(ctypes.byref(version))
print(version.value, hasattr(runtime, "cudartLiteGetCounter"))"""
    env = {"LD_LIBRARY_PATH": str(library.parent)} if by_name else {}
    name = library.name if by_name else library
    succeeds(run("--cuda=13", sys.executable, "-c", script, name, env=env), "13020 True\n")


def test_finds_the_replaced_version_in_the_loaders_cache(build, linked, older_runtime, tmp_path):
    from_cache = older_runtime(12030)
    program = linked(VERSION, from_cache)
    moved = from_cache.parent.rename(tmp_path / "moved")
    ldconfig = shutil.which("ldconfig", path="/sbin:/usr/sbin") or pytest.skip("needs ldconfig")
    if not Root.can_enter():
        pytest.skip("needs a mount namespace")
    output_of(ldconfig, "-X", "-C", tmp_path / "cache", moved)
    script = 'mount --bind "$0" /etc/ld.so.cache && exec "$@"'
    command = [*Root.ENTER, "sh", "-c", script, tmp_path / "cache", build.command, "run", program]
    succeeds(build.attempt(command), "1 12030 1 1\n")


@pytest.mark.parametrize(("driver", "version"), [(12040, 12040), (13000, 12090), (11080, 12000)])
def test_an_unknown_version_is_no_more_than_the_drivers(
    run, linked, older_runtime, bare, driver, version
):
    library = older_runtime(12010)
    program = linked(VERSION, library)
    library.write_bytes(b"")
    env = bare | {"SIM_DRIVER_VERSION": str(driver)}
    succeeds(run("--cuda=12", "env", program, env=env), f"1 {version} 1 1\n")


def test_a_program_linked_to_us_keeps_our_version_and_extensions(build, run, linked):
    text = "const char *cudartLiteExplainStart(void); void *kept = cudartLiteExplainStart;"
    succeeds(run(linked(text + VERSION, build.library), env=LATEST), "1 13050 1 1\n")


@pytest.mark.parametrize("route", ["relinked", "preloaded", "searched", "relinked, launched"])
@pytest.mark.parametrize(("driver", "version"), [(13000, 13000), (13020, 13020), (14000, 13050)])
def test_our_own_version_is_no_more_than_the_drivers(
    build, linked, compile_c, route, driver, version
):
    env = {"SIM_DRIVER_VERSION": str(driver)}
    command = [linked(VERSION, build.library)]
    if route.startswith("relinked"):
        command[:0] = [build.command, "run"] * ("launched" in route)
    else:
        command = [compile_c("plain", HEAD + VERSION, build.vendor_library, "-ldl")]
    runtime = "vendor" if "launched" in route else "lite"
    assert (
        build.run(command, runtime, "simulated", route == "preloaded", env) == f"1 {version} 1 1\n"
    )


def test_driver_signatures_are_those_of_the_runtime_replaced(build, run, linked, older_runtime):
    text = """
    int cudaGetDriverEntryPoint(const char *, void **, long, void *);
    void sim_provide(const char *, int, void *);
    int main(void) {
        void *found = 0;
        sim_provide("cuStreamGetCtx", 12040, (void *)1);
        sim_provide("cuStreamGetCtx", 12090, (void *)2);
        cudaGetDriverEntryPoint("cuStreamGetCtx", &found, 0, 0);
        printf("%d %p\\n", OURS, found);
    }"""
    driver = build.drivers / "simulated/libcuda.so.1"
    succeeds(run(linked(text, older_runtime(12040), driver)), "1 0x1\n")


@pytest.mark.parametrize(("version", "result"), [(13000, 400), (13050, 0)])
def test_a_node_may_name_a_function_if_the_runtime_replaced_allows_it(
    build, source, run, compile_c, older_runtime, version, result
):
    text = """#include "cuda_runtime_compat.h"
    int printf(const char *, ...);
    void sim_provide(const char *, int, void *);
    int accept_node(void) { return 0; }
    int main(void) {
        struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeKernel};
        node.kernel.func = &node;
        sim_provide("cuGraphNodeSetParams", 12020, accept_node);
        printf("%d\\n", cudaGraphNodeSetParams((void *)1, &node));
    }"""
    shipped = older_runtime(version)
    libraries = [build.library, build.drivers / "simulated/libcuda.so.1"]
    rpath = f"-Wl,--disable-new-dtags,-rpath,{shipped.parent}"
    program = compile_c("program", text, f"-I{source}/include", *libraries, rpath)
    succeeds(run("--cuda=13", "env", program), f"{result}\n")


def test_finds_the_driver_by_the_runpath_of_the_runtime_replaced(build, run, linked, older_runtime):
    env = {"LD_LIBRARY_PATH": ""}
    opens_driver = [sys.executable, "-c", "import ctypes; ctypes.CDLL('libcuda.so.1')"]
    if build.attempt(opens_driver, env=env).returncode == 0:
        pytest.skip("this machine has a driver")
    runpath = f"-Wl,--enable-new-dtags,-rpath,{build.drivers}/simulated"
    succeeds(run(linked(FREES, older_runtime(13000, runpath)), env=env), "0 1\n")
    succeeds(run(linked(FREES, older_runtime(13000)), env=env), "35 1\n")
