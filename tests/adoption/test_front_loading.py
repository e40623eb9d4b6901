"""Each process gets the driver that it would have got without us, and nothing else changes."""

import os
import shutil

import pytest
from launching import succeeds

from harness import Root

STAGING = {"CUDART_LITE_COPY_THREADS": "2"}
HEAD = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
static inline int version_of(void *driver) {
    int version = 0;
    ((int (*)(int *))dlsym(driver, "cuDriverGetVersion"))(&version);
    return version;
}
#define HAS_FRONT(driver) !!dlsym(driver, "cudartLiteGetFrontCounter")
"""
OPENS = """
int work(const char *name) {
    void *driver = dlopen(name, RTLD_NOW);
    return printf("%d %d\\n", version_of(driver), HAS_FRONT(driver)) < 0;
}"""
LINKED = """
int cuInit(int), cuDevicePrimaryCtxRetain(void *, int), cuCtxSetCurrent(void *);
int cuMemAlloc_v2(void *, long), cuMemcpyHtoD_v2(void *, void *, long);
int work(const char *unused) {
    static char bytes[5 << 20];
    void *context, *memory;
    long staged = 0;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
        cuMemAlloc_v2(&memory, sizeof bytes) || cuMemcpyHtoD_v2(memory, bytes, sizeof bytes))
        return 1;
    int (*count)() = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cudartLiteGetFrontCounter");
    count("ring.copies", &staged);
    return printf("staged %ld\\n", staged) < 0;
}"""
CALLS_WORK = "int work(const char *); int main(int n, char **words) { return work(words[1]); }"
HOSTS = """
int main(int count, char **words) {
    return ((int (*)(char *))dlsym(dlopen(words[1], RTLD_NOW), "work"))(words[2]);
}"""
BINDINGS = [[], ["-Wl,-z,now,-z,relro"], ["-fno-plt"]]


@pytest.fixture
def fake_driver(compile_c):
    def fake_driver(folder, version, text="", *flags):
        text += f"int cuDriverGetVersion(int *v) {{ *v = {version}; return 0; }}"
        text += "int cuInit(int flags) { return 0; }"
        text += "int cuCtxSetFlags(int flags) { return 0; }" * (version >= 12010)
        flags = ["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", *flags]
        return compile_c(f"{folder}/libcuda.so.1", HEAD + text, *flags)

    return fake_driver


@pytest.fixture
def plug_in(compile_c):
    """Returns the command that loads this code as a plug-in, and calls its `work`."""

    def plug_in(text, *flags):
        library = compile_c("plug/libplug.so", HEAD + text, "-shared", "-fPIC", *flags, "-ldl")
        return [compile_c("host", HEAD + HOSTS, "-ldl"), library]

    return plug_in


@pytest.fixture
def simulated(build):
    return build.drivers / "simulated/libcuda.so.1"


@pytest.mark.parametrize("way", ["RPATH", "RUNPATH", "path", "origin", "child's search path"])
def test_a_plug_in_gets_its_own_driver(run, fake_driver, plug_in, way):
    own = fake_driver("plug/own", 12040)
    tags = "enable" if way == "RUNPATH" else "disable"
    command = plug_in(OPENS, *[f"-Wl,--{tags}-new-dtags,-rpath,$ORIGIN/own"] * ("PATH" in way))
    name = {"path": own, "origin": "$ORIGIN/own/libcuda.so.1"}.get(way, "libcuda.so.1")
    setting = {
        "RUNPATH": "LD_LIBRARY_PATH=",
        "child's search path": f"LD_LIBRARY_PATH={own.parent}",
    }
    succeeds(run("env", setting.get(way, "A=1"), *command, name), "12040 1\n")


def test_the_search_path_still_outranks_a_runpath(run, fake_driver, plug_in):
    fake_driver("plug/own", 12040)
    command = plug_in(OPENS, "-Wl,--enable-new-dtags,-rpath,$ORIGIN/own")
    succeeds(run(*command, "libcuda.so.1"), "13000 1\n")


def test_the_loaders_cache_still_outranks_its_last_folders(build, fake_driver, plug_in, tmp_path):
    ldconfig = shutil.which("ldconfig", path="/sbin:/usr/sbin") or pytest.skip("needs ldconfig")
    if not Root.can_enter():
        pytest.skip("needs a mount namespace")
    cached, last = fake_driver("compat", 12040), fake_driver("upper", 12020)
    (tmp_path / "work").mkdir()
    script = f"""{ldconfig} -X -C cache {cached.parent} && mount --bind cache /etc/ld.so.cache &&
        mount -t overlay -o lowerdir={last.parent}:/usr/lib none /usr/lib || exit 77; exec "$@" """
    command = [build.command, "run", *plug_in(OPENS, "-Wl,-rpath,/opt"), "libcuda.so.1"]
    done = build.attempt(
        [*Root.ENTER, "sh", "-c", script, "-", *command], env={"LD_LIBRARY_PATH": ""}, cwd=tmp_path
    )
    if done.returncode == 77:
        pytest.skip("needs an overlay mount")
    succeeds(done, "12040 1\n")


def test_a_loaded_driver_outranks_an_rpath(run, fake_driver, plug_in):
    first = fake_driver("first", 12020)
    fake_driver("plug/own", 12040)
    text = f'__attribute__((constructor)) void first(void) {{ dlopen("{first}", RTLD_NOW); }}'
    command = plug_in(text + OPENS, "-Wl,--disable-new-dtags,-rpath,$ORIGIN/own")
    succeeds(run(*command, "libcuda.so.1"), "12020 1\n")
    succeeds(run(*command, "$ORIGIN/own/libcuda.so.1"), "12040 0\n")


def test_a_missing_driver_gives_the_loaders_own_message(build, run, plug_in):
    text = "int work(char *name) { return dlopen(name, RTLD_NOW) || !puts(dlerror()); }"
    for name in ("libcuda.so.1", "/absent/libcuda.so.1"):
        command = [*plug_in(text), name]
        succeeds(run(*command, driver="missing"), build.attempt(command, driver="missing").stdout)


def test_asking_whether_it_is_loaded_loads_nothing(run, plug_in):
    text = """#define LOADED !!dlopen(name, RTLD_NOW | RTLD_NOLOAD)
    int work(char *name) {
        const int before = LOADED;
        dlopen(name, RTLD_NOW);
        return printf("%d %d\\n", before, LOADED) < 0;
    }"""
    succeeds(run(*plug_in(text), "libcuda.so.1"), "0 1\n")


def test_closing_it_lets_the_driver_go(run, fake_driver, plug_in):
    old, new = fake_driver("old", 12020), fake_driver("new", 13000)
    text = """int work(char *newer) {
        void *first = dlopen("libcuda.so.1", RTLD_NOW);
        printf("%d %d ", version_of(first), HAS_FRONT(first));
        dlclose(first);
        dlopen(newer, RTLD_NOW);
        void *second = dlopen("libcuda.so.1", RTLD_NOW);
        return printf("%d %d\\n", version_of(second), HAS_FRONT(second)) < 0;
    }"""
    env = {"LD_LIBRARY_PATH": str(old.parent)}
    succeeds(run(*plug_in(text), new, env=env), "12020 1 13000 1\n")


def test_a_function_outlives_its_handle(run, plug_in):
    text = """int work(char *name) {
        void *driver = dlopen(name, RTLD_NOW);
        int (*copy)(long, long, long) = dlsym(driver, "cuMemcpy");
        printf("%d ", HAS_FRONT(driver));
        dlclose(driver);
        return printf("%d\\n", copy(1, 1, 1)) < 0;
    }"""
    succeeds(run(*plug_in(text), "libcuda.so.1"), "1 3\n")


def test_the_driver_gets_itself_by_its_own_name(run, fake_driver, plug_in):
    text = 'int cuSelf(void) { return HAS_FRONT(dlopen("libcuda.so.1", RTLD_NOW)); }'
    driver = fake_driver("own", 13000, text, "-ldl")
    text = """int work(char *name) {
        void *driver = dlopen(name, RTLD_NOW);
        return printf("%d %d\\n", HAS_FRONT(driver), ((int (*)())dlsym(driver, "cuSelf"))()) < 0;
    }"""
    succeeds(run(*plug_in(text), driver), "1 0\n")


@pytest.mark.parametrize("way", ["opened", "linked"])
def test_a_driver_that_takes_its_own_addresses_gets_its_own_functions(
    run, fake_driver, plug_in, way
):
    text = """int cuMemcpy(void) { return 0; }
    const char *cuOwner(void) { Dl_info info; dladdr(cuMemcpy, &info); return info.dli_fname; }"""
    driver = fake_driver("own", 13000, text, "-ldl")
    works = {
        "opened": 'return !puts(((char *(*)())dlsym(dlopen(name, RTLD_NOW), "cuOwner"))());',
        "linked": "char *cuOwner(void); int cuMemcpy(void); return cuMemcpy() || !puts(cuOwner());",
    }
    command = plug_in(f"int work(char *name) {{ {works[way]} }}", *[driver] * (way == "linked"))
    succeeds(run(*command, driver, env={"LD_LIBRARY_PATH": str(driver.parent)}), f"{driver}\n")


@pytest.mark.parametrize("command", ["run", "report"])
@pytest.mark.parametrize(("version", "has_front"), [(12000, 0), (12020, 1)])
def test_no_later_function_appears(build, fake_driver, plug_in, command, version, has_front):
    text = """int work(char *name) {
        void *driver = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
        int found = dlsym(RTLD_DEFAULT, "cuInit") == 0;
        found += dlsym(driver, "cuCtxCreate_v4") || !dlerror();
        found += dlsym(RTLD_DEFAULT, "cuCtxSynchronize_v2") || !dlerror();
        found += !!dlsym(driver, "cuCtxSetFlags") != HAS_FRONT(driver);
        return printf("%d %d\\n", found, HAS_FRONT(driver)) < 0;
    }"""
    done = build.attempt([build.command, command, *plug_in(text), fake_driver("old", version)])
    assert (done.returncode, done.stdout) == (0, f"0 {has_front}\n")


@pytest.mark.parametrize("flags", BINDINGS)
def test_no_function_appears_without_a_driver(run, compile_c, flags):
    text = """int cuMemcpy(void) __attribute__((weak));
    int main(void) { printf("%d %d\\n", !!cuMemcpy, !!dlsym(RTLD_DEFAULT, "cuMemcpyAsync")); }"""
    succeeds(run(compile_c("probe", HEAD + text, "-fPIE", "-pie", *flags, "-ldl")), "0 0\n")


def test_no_later_function_appears_in_a_program_that_links_the_driver(run, compile_c, fake_driver):
    driver = fake_driver("old", 12020)
    text = """int cuInit(int), cuCtxCreate_v4(void) __attribute__((weak));
    int main(void) {
        printf("%d %d ", !!cuCtxCreate_v4, !!dlsym(RTLD_DEFAULT, "cuCtxCreate_v4"));
        printf("%d %d\\n", cuInit(0), HAS_FRONT(dlopen("libcuda.so.1", RTLD_NOW)));
    }"""
    program = compile_c("program", HEAD + text, "-fPIE", "-pie", driver, "-ldl")
    succeeds(run(program, env={"LD_LIBRARY_PATH": str(driver.parent)}), "0 0 0 1\n")


@pytest.mark.parametrize("flags", [*BINDINGS, ["-fno-PIE", "-no-pie"]])
def test_a_program_that_links_the_driver_gains(run, compile_c, simulated, flags):
    program = compile_c("program", HEAD + LINKED + CALLS_WORK, simulated, *flags, "-ldl")
    succeeds(run("env", program, env=STAGING), "staged 1\n")


@pytest.mark.parametrize("flags", BINDINGS)
def test_a_plug_in_that_links_the_driver_gains(run, plug_in, simulated, flags):
    succeeds(run(*plug_in(LINKED, simulated, *flags), env=STAGING), "staged 1\n")


def test_the_report_sees_a_plug_in_that_links_the_driver(build, plug_in, simulated):
    done = build.attempt([build.command, "report", *plug_in(LINKED, simulated)], env=STAGING)
    assert (
        done.stdout == "staged 1\n" and "LEAKS" in done.stderr and "from libplug.so" in done.stderr
    )


def test_a_plug_in_that_links_the_driver_is_lean_from_the_start(run, plug_in, simulated):
    text = """char *getenv(const char *); int cuInit(int);
    int work(char *name) { return !puts(getenv(name)) || cuInit(0); }"""
    succeeds(run("--lean", *plug_in(text, simulated), "CUDA_DEVICE_MAX_CONNECTIONS"), "1\n")


@pytest.mark.parametrize("order", ["$HOOK:$LD_PRELOAD", "$LD_PRELOAD:$HOOK", "linked"])
def test_a_hook_library_still_sees_linked_calls(run, compile_c, simulated, order):
    text = """int cuCtxSetCurrent(void *context) {
        puts("hooked");
        return ((int (*)(void *))dlsym(RTLD_NEXT, "cuCtxSetCurrent"))(context);
    }"""
    hook = compile_c("hook.so", HEAD + text, "-shared", "-fPIC", "-ldl")
    libraries = [*[hook] * (order == "linked"), simulated, "-ldl"]
    program = compile_c("program", HEAD + LINKED + CALLS_WORK, *libraries)
    script = f"LD_PRELOAD={order} " * (order != "linked") + str(program)
    succeeds(run("sh", "-c", script, env=STAGING | {"HOOK": str(hook)}), "hooked\nstaged 1\n")


@pytest.mark.parametrize("flags", BINDINGS)
@pytest.mark.parametrize("is_plug_in", [False, True])
def test_a_variable_may_have_a_driver_functions_name(run, compile_c, plug_in, flags, is_plug_in):
    """Libraries that load the driver themselves often keep its functions in such variables."""
    text = """int (*cuMemcpy)(long, long, long);
    void load(void) { cuMemcpy = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemcpy"); }"""
    loader = compile_c("libloader.so", HEAD + text, "-shared", "-fPIC", *flags, "-ldl")
    text = """extern int (*cuMemcpy)(long, long, long); void load(void);
    int work(char *unused) { load(); return printf("%d\\n", cuMemcpy(1, 1, 1)) < 0; }"""
    command = plug_in(text, loader, *flags)
    succeeds(run(*command) if is_plug_in else run(compile_c("p", CALLS_WORK, command[1])), "3\n")


@pytest.mark.parametrize("flags", BINDINGS)
def test_a_plug_ins_own_function_may_have_a_driver_functions_name(run, plug_in, flags):
    text = """int cuMemcpy(long a, long b, long c) { return a + b + c; }
    int work(char *none) { return printf("%d %d\\n", cuMemcpy(1, 2, 3), cuMemcpy(4, 5, 6)) < 0; }"""
    succeeds(run(*plug_in(text, *flags)), "6 15\n")


def test_opening_the_driver_runs_no_constructor_early(run, compile_c, plug_in, simulated):
    text = """__attribute__((constructor)) void first(void) {
        dlopen("libcuda.so.1", RTLD_NOW);
        puts("first");
    }"""
    first = compile_c("libfirst.so", HEAD + text, "-shared", "-fPIC", "-ldl")
    text = '__attribute__((constructor)) void second(void) { puts("second"); }'
    command = plug_in(text + LINKED, "-Wl,--no-as-needed", first, simulated)
    succeeds(run(*command, env=STAGING), "first\nsecond\nstaged 1\n")


def test_a_linked_call_does_not_wait_for_a_constructor(run, compile_c, simulated):
    """The constructor holds the loader's lock while its thread makes a function's first call."""
    text = """#include <pthread.h>
    int cuMemcpyDtoH_v2(long, long, long);
    void *copy(void *unused) { cuMemcpyDtoH_v2(0, 0, 0); return 0; }
    __attribute__((constructor)) void start(void) {
        pthread_t thread;
        pthread_create(&thread, 0, copy, 0);
        pthread_join(thread, 0);
    }"""
    waiter = compile_c("waiter.so", text, "-shared", "-fPIC", "-Wl,-z,now", simulated, "-pthread")
    main = "int main(int n, char **words) { return work(0) || !dlopen(words[1], RTLD_NOW); }"
    program = compile_c("program", HEAD + LINKED + main, simulated, "-ldl")
    succeeds(run(program, waiter, env=STAGING, timeout=20), "staged 1\n")


def test_a_linked_program_finds_the_same_function_by_every_route(build, compile_c, simulated):
    text = """int cuInit(int), cuGetProcAddress_v2(const char *, void **, int, long, void *);
    int main(void) {
        void *found, *driver = dlopen("libcuda.so.1", RTLD_NOW);
        void *by_default = dlsym(RTLD_DEFAULT, "cuMemFree_v2");
        void *by_handle = dlsym(driver, "cuMemFree_v2");
        cuGetProcAddress_v2("cuMemFree", &found, 12000, 0, 0);
        printf("%d %d %d\\n", HAS_FRONT(driver), by_default == by_handle, by_default == found);
    }"""
    program = compile_c("program", HEAD + text, simulated, "-ldl")
    for command in ("run", "report"):
        assert build.attempt([build.command, command, program]).stdout == "1 1 1\n"


def test_a_hook_library_before_ours_leads_to_the_front(run, compile_c, simulated):
    text = """int cuMemcpyHtoD_v2(long to, long from, long size) {
        puts("hooked");
        return ((int (*)(long, long, long))dlsym(RTLD_NEXT, "cuMemcpyHtoD_v2"))(to, from, size);
    }"""
    env = {"LD_PRELOAD": str(compile_c("hook.so", HEAD + text, "-shared", "-fPIC", "-ldl"))}
    program = compile_c("program", HEAD + LINKED + CALLS_WORK, simulated, "-ldl")
    succeeds(run(program, env=STAGING | env), "hooked\nstaged 1\n")


def test_a_driver_may_take_its_functions_from_another_library(run, compile_c, simulated, tmp_path):
    core = compile_c("shim/libcore.so", "", "-shared", "-Wl,-soname,libcore.so")
    flags = ["-shared", "-Wl,-soname,libcuda.so.1,--no-as-needed,-rpath,$ORIGIN", core]
    compile_c("shim/libcuda.so.1", "", *flags)
    shutil.copy(simulated, core)
    program = compile_c("program", HEAD + LINKED + CALLS_WORK, simulated, "-ldl")
    env = {"LD_LIBRARY_PATH": str(tmp_path / "shim")}
    succeeds(run(program, env=STAGING | env), "staged 1\n")


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="reads x86 instructions")
@pytest.mark.parametrize("command", ["run", "report", "run --memory 1G"])
def test_functions_that_allocate_begin_with_a_frame(build, plug_in, command):
    """UCX writes a jump over their first five bytes, and can move no other instructions."""
    text = """int work(char *name) {
        const unsigned char *code = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
        Dl_info owner;
        dladdr(code, &owner);
        return printf("%s %02x%02x%02x%02x %02x%02x", owner.dli_fname, code[0], code[1], code[2],
                      code[3], code[4], code[5]) < 0;
    }"""
    frames = ("53", "41", "4883", "4881")
    limited = ["cuMemAlloc_v2", "cuMemAllocPitch_v2", "cuMemAllocAsync", "cuMemFree_v2"]
    limited += ["cuMemMap", "cuMemUnmap", "cuMemFreeAsync", "cuMemAllocFromPoolAsync"]
    recorded = [*limited, "cuMemAllocManaged", "cuModuleGetGlobal_v2", "cuLibraryGetGlobal"]
    for name in ["cuMemFreeHost", *{"run": [], "report": recorded}.get(command, limited)]:
        arguments = [build.command, *command.split(), *plug_in(text), name]
        done = build.attempt(arguments, env={"CUDART_LITE_FAST_PINNING": "1"})
        owner, start, rest = done.stdout.split()
        assert "cudart-lite-" in owner and start == "554889e5" and rest.startswith(frames), name


def test_run_and_env_write_no_file_and_need_no_driver(build, tmp_path):
    env = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMPDIR"), str(tmp_path))
    for command in (["env"], ["run", "env"]):
        done = build.attempt([build.command, *command], "missing", env, cwd=tmp_path)
        assert done.stderr == "" and "cudart-lite-preload-front.so" in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_bad_setting_gets_one_line_from_the_runtime_and_the_front(build, run):
    env = {"CUDART_LITE_LOG": "debug", "CUDART_LITE_WAIT": "nap", "EXPECT_DRIVER": "front"}
    lines = run(build.root / "examples/demo", env=env).stderr.splitlines()
    assert sorted(line.split()[1] for line in lines) == ["CUDART_LITE_LOG", "CUDART_LITE_WAIT"]
