"""What the tests of the launcher share."""

from tools import output_of

NO_FRONT = {"CUDART_LITE_DRIVER_FRONT": "0"}


def relinked_elsewhere(build, source, tmp_path, *flags):
    """It insists that our runtime answers, and has an RPATH to NVIDIA's."""
    program = tmp_path / "program"
    folders = [f"-I{source}/include", f"-I{source}/tests/c/support"]
    options = ["-D_GNU_SOURCE", f"-DCUDA_COMPAT_MAJOR={build.major}", *folders, *flags]
    rpath = f"-Wl,--disable-new-dtags,-rpath,{build.vendor_library.parent}"
    output_of(
        build.c_compiler,
        source / "tests/c/programs/relinked.c",
        *options,
        build.vendor_library,
        rpath,
        "-ldl",
        "-o",
        program,
    )
    return program


def succeeds(done, output="cudaSuccess\n"):
    assert (done.returncode, done.stdout, done.stderr) == (0, output, "")
