"""cudart-lite run, on the simulated driver."""

import ctypes.util
import json
import os
import shutil
import signal
import sys

import pytest
from launching import NO_FRONT, relinked_elsewhere, succeeds

# Loads the runtime as PyTorch does, by its path, and says which one linked code would get.
WHICH = """
import ctypes, sys
ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
process, version = ctypes.CDLL(None), ctypes.c_int()
process.cudaRuntimeGetVersion(ctypes.byref(version))
print(version.value, hasattr(process, "cudartLiteGetCounter"))
"""


def test_outranks_an_rpath(either, source, run, tmp_path):
    program = relinked_elsewhere(either, source, tmp_path)
    assert "'vendor' answered" in either.attempt([program]).stderr
    succeeds(run(program))
    succeeds(run("--require", "--", "program", env={"PATH": str(tmp_path)}))


def test_reaches_children(build, source, run, tmp_path):
    program = relinked_elsewhere(build, source, tmp_path)
    succeeds(run("--cuda", "13", "sh", "-c", f"env {program}; exit"))


def test_needs_no_copy_of_nvidias(build, run, fake_runtime, caller_of):
    library = fake_runtime("gone/libcudart.so.12", "libcudart.so.12", "cudaFree")
    program = caller_of(library, "cudaFree")
    library.unlink()
    env = {"LD_LIBRARY_PATH": str(build.drivers / "simulated")}
    assert build.attempt([program], env=env).returncode == 127
    succeeds(run(program, env=env), "")


def test_outranks_a_renamed_copy_that_a_library_needs(
    build, run, fake_runtime, compile_c, caller_of
):
    copy = fake_runtime("x.libs/libcudart.faf08d9a.so.13", "libcudart.so.13", "cudaFree")
    text = "int cudaFree(void *); int work(void *p) { return cudaFree(p); }"
    library = compile_c("libwork.so", text, "-shared", "-fPIC", copy, f"-Wl,-rpath,{copy.parent}")
    program = caller_of(library, "work")
    assert build.attempt([program]).returncode == 7
    succeeds(run(program), "")


def test_arguments_input_and_status_are_the_programs(run):
    words = ["", "a b", "$HOME", "*", "--help", "--cuda", "'\"", "\n"]
    script = "import json, sys; print(json.dumps([sys.argv[1:], sys.stdin.read()])); sys.exit(42)"
    done = run("--cuda=13", sys.executable, "-c", script, *words, input="typed")
    assert (done.returncode, json.loads(done.stdout)) == (42, [words, "typed"])
    assert run("--cuda", "13", "sh", "-c", "kill -TERM $$").returncode == -signal.SIGTERM
    assert run("--cuda", "13", "sh", "-c", "echo $PPID").stdout == f"{os.getpid()}\n"


def test_loader_settings_are_kept(build, run):
    env = {"LD_PRELOAD": "libm.so.6", "LD_LIBRARY_PATH": "/a:/b", "LD_BIND_NOW": "1"}
    show = ["--cuda", "13", "sh", "-c", "echo $LD_PRELOAD $LD_LIBRARY_PATH $LD_BIND_NOW"]
    folder = build.library.parent
    ours = "preload/${LIB}/cudart-lite-preload"
    expected = f"libm.so.6:{build.front}/{ours}-front.so:{folder}/{ours}-13.so /a:/b 1\n"
    succeeds(run(*show, env=env), expected)
    succeeds(run("--cuda", "13", build.command, "run", *show, env=env), expected)


def test_outranks_a_preloaded_runtime(build, source, run, tmp_path):
    program = relinked_elsewhere(build, source, tmp_path)
    succeeds(run(program, env={"LD_PRELOAD": str(build.vendor_library)}))


def test_beside_jemalloc(build, source, run, tmp_path):
    jemalloc = ctypes.util.find_library("jemalloc") or pytest.skip("needs jemalloc")
    env = {"LD_PRELOAD": jemalloc, "MALLOC_CONF": "stats_print:true"}
    done = run(relinked_elsewhere(build, source, tmp_path), env=env)
    assert (done.returncode, done.stdout) == (0, "cudaSuccess\n")
    assert "jemalloc statistics" in done.stderr


def test_beside_the_address_sanitizer(build, source, run, tmp_path):
    program = relinked_elsewhere(build, source, tmp_path, "-fsanitize=address")
    succeeds(run(program, env={"ASAN_OPTIONS": "detect_leaks=0"}))


@pytest.mark.parametrize("name", ["a prefix with spaces", "plain"])
def test_moves_with_its_prefix(build, source, tmp_path, name):
    for part in ("bin", "lib"):
        shutil.copytree(build.root / part, tmp_path / name / part, symlinks=True)
    (tmp_path / "link").symlink_to(tmp_path / name / "bin/cudart-lite")
    done = build.attempt(
        [tmp_path / "link", "run", relinked_elsewhere(build, source, tmp_path)],
        env={"CUDART_LITE_LOG": "info"},
    )
    assert done.stdout == "cudaSuccess\n" and f" in {tmp_path / name}/lib/" in done.stderr


def steps_aside(run, command, status, *words, outcome="without cudart-lite", **options):
    done = run(*command, env=NO_FRONT, **options)
    assert done.returncode == status and done.stderr.count("\n") == 1
    assert all(word in done.stderr for word in (*words, outcome))
    refused = run("--require", *command, env=NO_FRONT, **options)
    assert (refused.returncode, refused.stdout) == (125, "") and words[0] in refused.stderr


def test_steps_aside_for_another_major(run, fake_runtime, caller_of):
    library = fake_runtime("libcudart.so.11.0", "libcudart.so.11.0", "cudaFree")
    steps_aside(run, [caller_of(library, "cudaFree")], 7, "needs CUDA 11")


@pytest.mark.parametrize("called", ["cudaFree", "cudaNovelty"])
def test_steps_aside_for_a_runtime_with_more_names(run, fake_runtime, caller_of, called):
    library = fake_runtime("libcudart.so.13", "libcudart.so.13", "cudaFree", "cudaNovelty")
    steps_aside(run, [caller_of(library, called)], 7, "cudaNovelty")


def test_steps_aside_for_a_function_that_we_cannot_implement(run, fake_runtime, caller_of):
    library = fake_runtime("libcudart.so.13", "libcudart.so.13", "cudaSubgridCreate")
    program = caller_of(library, "cudaSubgridCreate")
    steps_aside(run, [program], 7, "cudaSubgridCreate")
    assert run("--cuda=13", "env", program).returncode == 7


def test_steps_aside_when_the_major_is_unclear(run):
    steps_aside(run, ["sh", "-c", "exit 3"], 3, "--cuda")


def test_steps_aside_for_a_program_without_a_loader(run, compile_c):
    program = compile_c("alone", "int main(void) { return 5; }", "-static")
    steps_aside(
        run, ["--cuda", "13", program], 5, "glibc", outcome="Only its plug-ins and children"
    )


def test_can_be_disabled(build, source, run, tmp_path):
    env = {"CUDART_LITE_DISABLE": "1"}
    done = run("--require", relinked_elsewhere(build, source, tmp_path), env=env)
    assert done.stderr == "expected runtime 'lite', but 'vendor' answered\n"
    assert run("env", env=env).stdout == build.attempt(["env"], env=env).stdout


def test_python_takes_the_major_of_its_packages(either, run, environment, add_wheel, tmp_path):
    python, packages = environment
    folder = "nvidia/cu13/lib" if either.major == 13 else "nvidia/cuda_runtime/lib"
    library = add_wheel(packages, folder, either.vendor_library)
    expected = f"{13000 if either.major == 13 else 12090} True\n"
    succeeds(run(python, "-c", WHICH, library), expected)

    # As env finds it, and as pip writes a script for an interpreter with spaces in its path.
    script = tmp_path / "train"
    for start in (
        "#!/usr/bin/env python",
        "#!/usr/bin/env\tpython",
        "#!/usr/bin/env -Spython -u",
        '#!/usr/bin/env -S "python" -u',
        f"#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''",
    ):
        script.write_text(start + WHICH)
        script.chmod(0o755)
        succeeds(run(script, library, env={"PATH": f"{python.parent}:/bin"}), expected)


@pytest.mark.parametrize("place", ["PYTHONPATH", "pth", "user", "user, unseen", "shim"])
def test_python_is_examined_without_being_started(
    build, run, environment, add_wheel, tmp_path, place
):
    python, packages = environment
    elsewhere = tmp_path / "user" / packages.relative_to(python.parents[1])
    add_wheel(elsewhere, "nvidia/cu13/lib", build.vendor_library)
    env = {"PYTHONPATH": str(elsewhere)} if place in ("PYTHONPATH", "shim") else {}
    env["PYTHONUSERBASE"] = str(tmp_path / "user")
    note_start = f"import sys; print(file=open('{tmp_path}/starts', 'a'), end=sys.argv[-1][:2])"
    (packages / "a.pth").write_text(f"{note_start}\n" + f"{elsewhere}\n" * (place == "pth"))
    if place == "user":
        settings = python.parents[1] / "pyvenv.cfg"
        settings.write_text(settings.read_text().replace("= false", "= true"))
    if place == "shim":
        (tmp_path / "python").write_text(f'#!/bin/sh\nexec "{python}" "$@"\n')
        (python := tmp_path / "python").chmod(0o755)
    script = "import ctypes; print(hasattr(ctypes.CDLL(None), 'cudartLiteGetCounter'))"
    succeeds(run(python, "-c", script, "ok", env=env), f"{place != 'user, unseen'}\n")
    assert ("-c" in (tmp_path / "starts").read_text()) == (place == "shim")


def test_steps_aside_for_a_program_with_file_capabilities(build, compile_c):
    setcap = shutil.which("setcap", path="/sbin:/usr/sbin:/usr/bin")
    program = compile_c("program", "int main(void) { return 5; }")
    if not setcap or build.attempt([setcap, "cap_net_bind_service=ep", program]).returncode:
        pytest.skip("needs setcap, and root")
    as_user = ["unshare", "--map-user=1000"]
    if build.attempt([*as_user, "true"]).returncode:
        pytest.skip("needs a user namespace")
    done = build.attempt([*as_user, build.command, "run", "--require", program])
    assert done.returncode == 125 and "file capabilities" in done.stderr


def test_python_with_both_majors_must_choose(build, build_12, run, environment, add_wheel):
    python, packages = environment
    add_wheel(packages, "nvidia/cu13/lib", build.vendor_library)
    library = add_wheel(packages, "other.libs", build_12.vendor_library)
    steps_aside(run, [python, "-c", "exit(4)"], 4, "--cuda", "12, 13")
    succeeds(run("--cuda", "12", python, "-c", WHICH, library), "12090 True\n")


def test_only_the_chosen_major_can_be_opened(build, run):
    script = """
import ctypes
for name in ("libcudart.so", "libcudart.so.12", "libcudart.so.13"):
    try: print(hasattr(ctypes.CDLL(name), "cudartLiteGetCounter"))
    except OSError: print(False)
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libcudart" in line})
"""
    done = run("--cuda", "13", sys.executable, "-c", script)
    succeeds(done, f"True\nFalse\nTrue\n{build.library}\n")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([], 125),
        (["--cuda"], 125),
        (["--cuda", "11", "true"], 125),
        (["--json", "true"], 125),
        (["no-such-program"], 127),
        (["/dev/null"], 126),
    ],
)
def test_refusals(run, arguments, status):
    done = run(*arguments)
    assert done.returncode == status and done.stderr.startswith("cudart-lite: ")


@pytest.mark.parametrize(
    ("value", "disabled"),
    [(each, True) for each in ("1", "True", "ON", "yes", " y")]
    + [(each, False) for each in ("", "0", "false", "Off", "NO", '"false"')],
)
def test_disable_is_read_as_meant(run, value, disabled):
    done = run("--cuda=13", "env", env={"CUDART_LITE_DISABLE": value})
    assert done.stderr == "" and ("LD_PRELOAD" in done.stdout) != disabled


def test_an_unknown_value_of_disable_gets_a_message_and_disables(run):
    done = run("--cuda=13", "env", env={"CUDART_LITE_DISABLE": "please"})
    assert done.stderr == "cudart-lite: CUDART_LITE_DISABLE takes yes or no; taking it as yes\n"
    assert done.returncode == 0 and "LD_PRELOAD" not in done.stdout
