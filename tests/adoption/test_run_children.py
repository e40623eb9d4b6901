"""Each child of a launched program runs as it would have, and any can back out."""

import os
import resource
import shutil
import signal

import pytest
from launching import NO_FRONT, relinked_elsewhere, succeeds
from tools import output_of

LOADER_VARIABLES = 'echo "${LD_PRELOAD-unset}|${LD_LIBRARY_PATH-unset}|${ASAN_OPTIONS-unset}"'


def test_a_child_linked_to_musl(build, run, tmp_path):
    compiler = shutil.which("musl-gcc") or pytest.skip("needs musl-gcc")
    text = 'int puts(const char *); int main(void) { puts("ran"); }'
    output_of(compiler, "-x", "c", "-", "-o", tmp_path / "tool", stdin=text)
    succeeds(run("--cuda=13", "sh", "-c", tmp_path / "tool"), "ran\n")

    for part in ("bin", "lib"):
        shutil.copytree(build.root / part, tmp_path / "with space" / part, symlinks=True)
    launcher = tmp_path / "with space/bin/cudart-lite"
    succeeds(build.attempt([launcher, "run", "--cuda=13", "env", tmp_path / "tool"]), "ran\n")


def test_children_of_a_static_program_are_reached(build, source, run, compile_c, tmp_path):
    text = "int execv(char *, char **); int main(int n, char **w) { return execv(w[1], w + 1); }"
    parent = compile_c("parent", text, "-static", "-w")
    done = run("--cuda=13", parent, relinked_elsewhere(build, source, tmp_path))
    assert (done.returncode, done.stdout) == (0, "cudaSuccess\n")


@pytest.mark.parametrize("own", ["", "variable", "function"])
def test_a_child_with_the_address_sanitizer(build, source, run, tmp_path, own):
    defaults = tmp_path / "defaults.c"
    defaults.write_text('const char *__asan_default_options(void) { return "detect_leaks=0"; }')
    flags = ["-fsanitize=address", *[defaults] * (own == "function")]
    program = relinked_elsewhere(build, source, tmp_path, *flags)
    setting = ["ASAN_OPTIONS=detect_leaks=0"] * (own == "variable")
    succeeds(run("--cuda=13", "env", "LSAN_OPTIONS=detect_leaks=0", *setting, program))


def test_a_child_of_the_other_major_keeps_its_runtime_and_sees_no_second(
    run, fake_runtime, compile_c
):
    library = fake_runtime("old/libcudart.so.11.0", "libcudart.so.11.0", "cudaFree")
    (library.parent / "libcudart.so").symlink_to(library)
    text = """#include <dlfcn.h>
    int cudaFree(void *), printf(const char *, ...);
    int frees(void *library) { return ((int (*)(void *))dlsym(library, "cudaFree"))(0); }
    int main(void) {
        printf("%d %d %d %d\\n", cudaFree(0), frees(0), frees(dlopen("libcudart.so", RTLD_NOW)),
               !!dlopen("libcudart.so.12", RTLD_NOW));
    }"""
    program = compile_c("old/program", text, library, f"-Wl,-rpath,{library.parent}", "-ldl")
    env = {"LD_LIBRARY_PATH": ""}
    expected = output_of("env", "LD_LIBRARY_PATH=", program)
    assert expected.startswith("7 7 7 ")
    succeeds(run("--cuda=12", "env", program, env=env), expected)


def test_a_child_that_needs_a_later_function_gets_its_own_runtime(run, fake_runtime, caller_of):
    library = fake_runtime("libcudart.so.13", "libcudart.so.13", "cudaNovelty")
    assert run("--cuda=13", "env", caller_of(library, "cudaNovelty", "-Wl,-z,lazy")).returncode == 7


@pytest.mark.parametrize("options", [[], ["--cuda=13"]])
def test_steps_behind_the_libraries_that_ncu_appends(run, compile_c, options):
    profiler = compile_c("libcuda-injection.so", "int profiler;", "-shared")
    env = {"LD_PRELOAD": "libm.so.6", "NV_NSIGHT_INJECTION_PORT_BASE": "49152"}
    script = f"echo $LD_PRELOAD; LD_PRELOAD=$LD_PRELOAD:{profiler}:libdl.so.2 printenv LD_PRELOAD"
    before, after = run(*options, "sh", "-c", script, env=env).stdout.split()
    own, *ours = before.split(":")
    assert len(ours) == 1 + len(options)
    assert after.split(":") == [own, str(profiler), "libdl.so.2", *ours]


def test_our_folder_is_not_on_the_search_path(build, run):
    """Tools take the first runtime there for that of a toolkit."""
    show = ["sh", "-c", "echo $LD_LIBRARY_PATH"]
    succeeds(run("--cuda=13", *show, env=NO_FRONT), build.attempt(show).stdout)


def test_the_variables_survive_a_second_expansion(build, source, run, tmp_path):
    program = relinked_elsewhere(build, source, tmp_path)
    script = f"eval LD_PRELOAD=$LD_PRELOAD LD_LIBRARY_PATH=$LD_LIBRARY_PATH {program}"
    succeeds(run("--cuda=13", "sh", "-c", script, env={"EXPECT_DRIVER": "front"}))


def test_nested_runs_do_not_pile_up(build, run):
    show = ["sh", "-c", LOADER_VARIABLES]
    once = run("--cuda=12", *show).stdout
    assert once.count("cudart-lite-preload-12") == once.count("cudart-lite-preload-front") == 1
    inner = [build.command, "run"]
    succeeds(run("--cuda=13", *inner, "--cuda=12", *inner, *show), once)


@pytest.mark.parametrize("nested", [False, True])
def test_a_child_backs_out(build, source, run, tmp_path, nested):
    out = ["env", "CUDART_LITE_DISABLE=1", *[build.command, "run"] * nested]
    program = relinked_elsewhere(build, source, tmp_path)
    done = run("--cuda=13", *out, program)
    assert done.stderr == "expected runtime 'lite', but 'vendor' answered\n"
    for own in ({}, {"LD_PRELOAD": "libm.so.6", "LD_LIBRARY_PATH": ":/a::", "ASAN_OPTIONS": "x=1"}):
        show = ["sh", "-c", LOADER_VARIABLES]
        succeeds(run("--cuda=13", *out, *show, env=own), build.attempt(show, env=own).stdout)


def test_backing_out_keeps_the_arguments_and_runs_constructors_once(run, compile_c, tmp_path):
    text = """long write(int, const void *, unsigned long);
    __attribute__((constructor)) void greet(void) { write(1, "once\\n", 5); }"""
    library = compile_c("libgreet.so", text, "-shared", "-fPIC")
    text = """int printf(const char *, ...), prctl(int, ...);
    int main(int n, char **w) { char name[17]; prctl(16, name); printf("%s %s\\n", name, w[1]); }"""
    program = compile_c("named", text, "-Wl,--no-as-needed", library)
    out = ["--cuda=13", "env", "CUDART_LITE_DISABLE=yes"]
    succeeds(run(*out, program, "a b"), "once\nnamed a b\n")

    script = tmp_path / "script"
    script.write_text('#!/bin/sh -e\necho "$0 $1 ${LD_PRELOAD-unset}"\n')
    script.chmod(0o755)
    succeeds(run(*out, script, "a b"), f"{script} a b unset\n")


def test_does_not_wait_for_what_python_leaves_running(run, environment, tmp_path):
    python, packages = environment
    shim = tmp_path / "python"
    shim.write_text(f'#!/bin/sh\nexec "{python}" "$@"\n')
    shim.chmod(0o755)
    (packages / "start.pth").write_text(
        "import subprocess, sys, threading; probing = sys.argv == ['-c']; probing and ("
        f"print(subprocess.Popen(['sleep', '600']).pid, file=open('{tmp_path}/pid', 'a')), "
        "threading.Thread(target=threading.Event().wait).start())\n"
    )
    try:
        succeeds(run("--cuda=13", shim, "-c", "print(1)", "real", timeout=30), "1\n")
    finally:
        for pid in (tmp_path / "pid").read_text().split():
            os.kill(int(pid), signal.SIGKILL)


def test_examines_python_where_no_file_may_be_written(build, run, environment, add_wheel):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    python, packages = environment
    add_wheel(packages, "nvidia/cu13/lib", build.vendor_library)
    script = "import ctypes; print(hasattr(ctypes.CDLL(None), 'cudartLiteGetCounter'))"
    succeeds(run("--require", python, "-c", script, preexec_fn=limit), "True\n")


def test_strings_alone_are_no_static_runtime(run, compile_c):
    text = """#include <dlfcn.h>
    const char *names[] = {"cudaErrorCudartUnloading", "cudaErrorInsufficientDriver"};
    int main(void) { return !dlopen("libcuda.so.1", RTLD_NOW); }"""
    succeeds(run("--require", "--cuda=13", compile_c("binding", text, "-ldl")), "")
