import shutil
import signal
import sys
from pathlib import Path

import pytest
from reporting import report_on
from tools import output_of


@pytest.fixture
def run(build):
    def run(*arguments, **options):
        return build.attempt([build.command, "run", *arguments], **options)

    return run


@pytest.fixture
def report(build, tmp_path):
    return lambda *words, **options: report_on(build, tmp_path, *words, **options)


@pytest.fixture
def planted(build):
    return build.root / "tests/c/programs/planted_bugs"


@pytest.fixture
def compile_c(build, tmp_path):
    def compile_c(name, text, *flags):
        output = tmp_path / name
        output.parent.mkdir(parents=True, exist_ok=True)
        output_of(build.c_compiler, "-x", "c", "-", "-x", "none", "-o", output, *flags, stdin=text)
        return output

    return compile_c


@pytest.fixture
def report_main(build, compile_c, report):
    """Reports on a program with this body, which may call the runtime and the simulated driver."""

    def report_main(body, *flags, before="", words=(), **options):
        head = [
            "cuda.h",
            "cuda_runtime_api.h",
            "dlfcn.h",
            "stdio.h",
            "stdlib.h",
            "unistd.h",
            "sim.h",
        ]
        text = "".join(f"#include <{name}>\n" for name in head)
        text += "#define MUST(call) ((call) == 0 ? (void)0 : abort())\n"
        text += "#define LAUNCH(s) cuLaunchKernel((void *)kernel, 1, 1, 1, 1, 1, 1, 0, s, 0, 0)\n"
        text += f"{before}\nint main(void) {{ {body}; return 0; }}"
        folders = [f"-I{build.vendor_include}", f"-I{Path(__file__).parents[1] / 'sim'}"]
        libraries = [build.vendor_library, build.drivers / "simulated/libcuda.so.1"]
        program = compile_c("app", text, "-g", "-D_GNU_SOURCE", *folders, *flags, *libraries)
        done, data = report(*words, program, **options)
        assert done.returncode != -signal.SIGABRT, done.stderr
        return done.stderr, data["processes"]

    return report_main


@pytest.fixture
def fake_runtime(compile_c, tmp_path):
    """A library under a runtime's name. Its functions all return 7."""

    def fake_runtime(path, node, *names):
        script = tmp_path / "versions.map"
        script.write_text(f"{node} {{ global: *; }};")
        text = "".join(f"int {name}(void) {{ return 7; }}" for name in names)
        link = f"-Wl,-soname,{path.split('/')[-1]},--version-script={script}"
        return compile_c(path, text, "-shared", "-fPIC", link)

    return fake_runtime


@pytest.fixture
def caller_of(compile_c):
    """A program that exits with the function's result, and has an RPATH to the library."""

    def caller_of(library, function, *flags, name="caller"):
        text = f"int {function}(void *); int main(void) {{ return {function}(0); }}"
        return compile_c(
            name, text, library, f"-Wl,--disable-new-dtags,-rpath,{library.parent}", *flags
        )

    return caller_of


@pytest.fixture
def environment(tmp_path):
    """An empty Python environment: its interpreter and its folder of packages."""
    root = tmp_path / "an env [1]"
    output_of(sys.executable, "-m", "venv", "--without-pip", root)
    return root / "bin/python", next(root.glob("lib/python3*/site-packages"))


@pytest.fixture
def add_wheel():
    def add_wheel(packages, folder, library):
        (packages / folder).mkdir(parents=True)
        return shutil.copy(library, packages / folder)

    return add_wheel
