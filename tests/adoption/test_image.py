"""cudart-lite image, checked with the real container tools."""

import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from containers import Buildah, Container, require_tools
from tools import output_of

from harness import has_gpu

LIBRARIES = "lib/x86_64-linux-gnu"
DRIVER_CLIENT = """#include <dlfcn.h>
int main(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*init)(int) = driver ? dlsym(driver, "cuInit") : 0;
    return !init ? 35 : !dlsym(driver, "cudartLiteGetFrontCounter") ? 99 : init(0);
}"""


@pytest.fixture
def demo(build):
    return build.root / "examples/demo"


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out/image.tar"


@pytest.fixture
def image(build, archive):
    def image(*words, **options):
        return build.attempt([build.command, "image", "-o", archive, *words], **options)

    return image


@pytest.fixture
def container(build, image, archive):
    def container(*words, **options):
        done = image(*words, **options)
        assert done.returncode == 0, done
        assert list(archive.parent.iterdir()) == [archive]
        return Container(build, archive)

    return container


def test_the_demo_takes_under_4_mb_and_holds_no_driver(container, demo):
    made = container(demo)
    files = [path for path in made.root.rglob("*") if not path.is_dir()]
    assert sum(path.lstat().st_size for path in files) <= 4_000_000
    assert not [path for path in files if "libcuda.so" in path.name]
    assert made.process["user"]["uid"] == 65532 and made.process["args"] == ["/bin/demo"]
    assert {"NVIDIA_VISIBLE_DEVICES=all", "NVIDIA_REQUIRE_CUDA=cuda>=13.0"} < {*made.process["env"]}
    assert "no NVIDIA driver was found" in made.run(CUDART_LITE_LOG="error").stderr


@pytest.mark.parametrize(
    "folder", ["usr/local/nvidia/lib64", "usr/lib64", f"usr/{LIBRARIES}", "nix/store/x/lib"]
)
@pytest.mark.parametrize("route", ["runtime", "front"])
def test_finds_the_driver_wherever_it_is_put(container, demo, compile_c, folder, route):
    program = demo if route == "runtime" else compile_c("client", DRIVER_CLIENT, "-ldl")
    made = container(program).add_driver(folder=folder)
    if folder.startswith("nix"):
        output_of("/sbin/ldconfig", "-r", made.root, f"/{folder}")
    done = made.run(CUDART_LITE_LOG="info")
    assert done.returncode == 0, done
    assert {"runtime": "] active: version", "front": "driver front active"}[route] in done.stderr


@pytest.mark.parametrize("program", ["stack_plain", "stack_plain_static"])
def test_runs_a_kernel_in_lean_mode_on_a_gpu(build, container, program):
    if not has_gpu():
        pytest.skip("needs a GPU")
    made = container("--lean", build.root / "tests/c/programs" / program).add_driver("real")
    runtime = "vendor" if "static" in program else "lite"
    done = made.run(EXPECT_RUNTIME=runtime, EXPECT_DRIVER="front")
    assert done.returncode == 0, done
    assert [json.loads(done.stdout)[key] for key in ("answer", "stack")] == [55, 0]


def test_lean_mode_and_the_arguments_reach_the_program(build, container):
    made = container("--lean", build.root / "tests/c/programs/stack_plain", "reset").add_driver()
    assert json.loads(made.run(EXPECT_RUNTIME="lite", EXPECT_DRIVER="front").stdout)["trimmed"] == 2


def test_a_static_runtime_gets_the_front_and_no_unused_runtime(container, compile_c):
    marks = "cudaErrorCudartUnloading cudaErrorInsufficientDriver unrecognized error code"
    text = f'const char *marks = "{marks} cuDevicePrimaryCtxRetain cuGetExportTable";'
    program = compile_c("static", f"{DRIVER_CLIENT}\n{text}", "-ldl")
    made = container(program)
    assert not [name for name in made.files if "libcudart" in name]
    assert made.run().returncode == 35 and made.add_driver().run().returncode == 0


def test_libraries_by_full_path_and_a_renamed_runtime(container, fake_runtime, compile_c):
    named = compile_c("deep/er/named.so", "int named(void) { return 0; }", "-shared")
    renamed = fake_runtime("libcudart.ab12.so.13", "libcudart.so.13", "cudaGetLastError")
    text = """int named(void), cudaGetLastError(void);
    int main(void) { return named() + cudaGetLastError(); }"""
    program = compile_c("program", text, f"{named.parent}/../er/named.so", renamed)
    # The stand-in would return 7.
    assert container(program).add_driver().run().returncode == 0


def test_from_run_adds_what_was_opened(container, compile_c, tmp_path):
    inner = compile_c("a/libinner.so", "int inner;", "-shared", "-Wl,-soname,libinner.so")
    text = "extern int inner; int *late(void) { return &inner; }"
    compile_c("a/liblate.so", text, "-shared", "-fPIC", inner, "-Wl,-rpath,$ORIGIN")
    for name in ("app/plugins/beside.so", "here.so", "app/unused.so"):
        compile_c(name, "int plugin;", "-shared")
    text = """#include <dlfcn.h>
    int main(void) {
        return !dlopen("liblate.so", 2) | !dlopen("$ORIGIN/plugins/beside.so", 2) << 1 |
               !dlopen("./here.so", 2) << 2 | !dlopen("libcuda.so.1", 2) << 3;
    }"""
    program = compile_c("app/program", text, "-ldl", f"-Wl,-rpath,{inner.parent}")
    made = container("--from-run", program, cwd=tmp_path)
    assert not [name for name in made.files if "unused" in name or "libcuda.so" in name]
    assert [name for name in made.files if name.endswith("/cudart-lite-front.so")] == [
        "opt/cudart-lite/lib/cudart-lite/front/cudart-lite-front.so"
    ]
    assert made.add_driver().run().returncode == 0


def test_from_run_ships_nothing_of_the_launchers(container, demo):
    made = container("--from-run", demo)
    assert not [name for name in made.files if "cudart-lite-" in name or "libcuda.so" in name]
    assert "every byte matches" in made.add_driver().run().stdout


def test_data_and_odd_text_arrive_whole(container, tmp_path):
    name, word = 'a "b"\\\n\u00e9 $x', '"];\n\x1b \u00fc'
    (tmp_path / "data").mkdir(mode=0o700)
    (tmp_path / "data" / name).write_text("weights")
    (tmp_path / "data" / name).chmod(0o600)
    words = ["--with", "data", "cat", f"data/{name}", word]
    made = container(*words, cwd=tmp_path)
    assert made.process["args"][-1] == word and made.run().stdout == "weights"


def test_plug_ins_in_a_folder_bring_what_they_need(container, compile_c, tmp_path):
    def library(path, text, *flags):
        return compile_c(
            path, text, "-shared", "-fPIC", f"-Wl,-soname,{path.split('/')[-1]}", *flags
        )

    far = library("elsewhere/libfar.so.1", "int far = 3;")
    near = library("plugins/libnear.so", "int near = 4;")
    text = "extern int far, near; int work(void) { return far + near; }"
    library("plugins/deep/one.so", text, far, near, f"-Wl,-rpath,{far.parent}")
    text = """#include <dlfcn.h>
    int main(void) { return ((int (*)(void))dlsym(dlopen("plugins/deep/one.so", 2), "work"))(); }"""
    made = container("--with", "plugins", compile_c("app", text, "-ldl"), cwd=tmp_path)
    assert made.run().returncode == 7


def test_nvrtc_brings_its_built_ins(build, container, compile_c):
    nvrtc = build.vendor_library.with_name("libnvrtc.so")
    if not nvrtc.exists():
        pytest.skip("needs NVRTC")
    text = """#include <nvrtc.h>
    int main(void) {
        nvrtcProgram made;
        return nvrtcCreateProgram(&made, "__global__ void k() {}", "k.cu", 0, 0, 0) ||
               nvrtcCompileProgram(made, 0, 0);
    }"""
    flags = f"-I{build.vendor_include}", nvrtc, f"-Wl,-rpath,{nvrtc.parent}"
    assert container(compile_c("app", text, *flags)).run().returncode == 0


def test_cudnn_brings_what_its_engines_open(container, image, compile_c):
    opens = 'void *dlopen(const char *, int); int %s(void) { return !dlopen("%s", 2); }'
    shared = "-shared", "-fPIC", "-Wl,--enable-new-dtags,-rpath,$ORIGIN:$ORIGIN/../blas"
    engines = "libcudnn_engines_precompiled.so.9"
    compile_c(f"dnn/{engines}", opens % ("multiply", "libcublasLt.so.12"), *shared)
    text = opens % ("start", engines)
    cudnn = compile_c("dnn/libcudnn.so.9", text, *shared, "-Wl,-soname,libcudnn.so.9")
    text = f"""#include <dlfcn.h>
    int start(void);
    int main(void) {{
        return start() || ((int (*)(void))dlsym(dlopen("{engines}", 2), "multiply"))();
    }}"""
    program = compile_c("app", text, cudnn, f"-Wl,-rpath,{cudnn.parent}")
    if subprocess.run([program], env={}, check=False).returncode == 0:
        pytest.skip("this machine has cuBLAS 12 on its search path")
    refused = image(program, env={"LD_LIBRARY_PATH": ""})
    assert refused.returncode and "libcublasLt.so.12 was not found" in refused.stderr
    compile_c("blas/libcublasLt.so.12", "int x;", "-shared")
    assert container(program, env={"LD_LIBRARY_PATH": ""}).run().returncode == 0


def test_the_sizes_account_for_a_folder_of_small_files(image, demo, tmp_path):
    (tmp_path / "texts/deep").mkdir(parents=True)
    for number in range(500):
        (tmp_path / f"texts/deep/{number}").write_bytes(bytes(10_000))
    done = image("--with", "texts", demo, cwd=tmp_path)
    assert "5.00 MB  /texts, its other files" in done.stdout


def test_the_drivers_other_libraries_are_asked_of_the_host(container, compile_c):
    names = "libnvcuvid.so.1", "libEGL_nvidia.so.0"
    libraries = [compile_c(name, "int x;", "-shared", f"-Wl,-soname,{name}") for name in names]
    flags = "-Wl,--no-as-needed", *libraries, f"-Wl,-rpath,{libraries[0].parent}"
    made = container(compile_c("app", "int main(void) {}", *flags))
    assert not [path for path in made.files if path.endswith(names)]
    assert "NVIDIA_DRIVER_CAPABILITIES=compute,utility,video,graphics" in made.process["env"]


def test_the_user_has_a_name(container):
    assert container("whoami").run().stdout == "nonroot\n"


def test_variables_and_the_memory_limit_reach_the_program(container):
    words = "--memory", "25%", "--env", "PATH=/a b", "--env", 'X="=', "--env", "LD_LIBRARY_PATH=/x"
    made = container(*words, "printenv")
    assert {"CUDART_LITE_MEMORY_LIMIT=25%", "PATH=/a b", 'X="='} < {*made.run().stdout.split("\n")}
    assert "/x:/usr/local/nvidia/lib64" in made.run().stdout


def test_each_file_is_stored_once(image, archive, demo, tmp_path):
    (tmp_path / "model/empty").mkdir(parents=True)
    (tmp_path / "model/blob").write_bytes(os.urandom(5_000_000))
    names = [f"model/link{number}" for number in range(3000)]
    for name in names:
        (tmp_path / name).symlink_to("blob")
    words = [word for name in names for word in ("--with", name)]

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

    done = image(*words, "--with", "model", demo, cwd=tmp_path, preexec_fn=limit_memory)
    assert done.returncode == 0 and archive.stat().st_size < 12_000_000, done


def test_a_root_is_open_to_every_user_or_is_not_left_behind(build, demo, tmp_path):
    command = [build.command, "image", "--root", tmp_path / "new/root"]
    assert build.attempt([*command, "--with", "absent", demo]).returncode == 1
    assert not list(tmp_path.iterdir())
    assert build.attempt([*command, demo], umask=0o077).returncode == 0
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")} == {0o644, 0o755}


def test_a_pipe_gets_the_archive_alone_and_a_terminal_the_progress(build, image, archive):
    words = ["--from-run", "echo", "noise"]
    assert image(*words).returncode == 0
    screen, terminal = pty.openpty()
    command = [build.command, "image", "-o", "-", *words]
    env = os.environ | {"TMPDIR": str(archive.parent)}
    assert subprocess.check_output(command, stderr=terminal, env=env) == archive.read_bytes()
    assert subprocess.call(command, stdout=terminal, stderr=terminal, env=env) == 1
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"packing the libraries" in shown.read(4096)
    assert list(archive.parent.iterdir()) == [archive]


def test_the_same_input_gives_the_same_bytes_and_shares_its_libraries(
    image, archive, demo, tmp_path
):
    def layers():
        require_tools("skopeo")
        return json.loads(output_of("skopeo", "inspect", f"oci-archive:{archive}"))["Layers"]

    first, before = image(demo), archive.read_bytes()
    copy = shutil.copy(demo, tmp_path)
    os.chmod(copy, 0o700)
    again = image(copy, umask=0o077, env={"TAR_OPTIONS": "--format=pax", "TZ": "Asia/Tokyo"})
    assert archive.read_bytes() == before and first.stdout == again.stdout
    assert "MB  /lib" in first.stdout and "MB  in all" in first.stdout
    libraries, program = layers()
    with open(copy, "ab") as file:
        file.write(b"changed")
    digest = image(copy).stdout.split()[-1]
    assert layers()[0] == libraries and layers()[1] != program
    assert digest == json.loads(output_of("skopeo", "inspect", f"oci-archive:{archive}"))["Digest"]


def test_skopeo_and_buildah_accept_it(image, archive, demo, tmp_path):
    require_tools("skopeo", "buildah")
    assert image("--tag", "team/demo:v1.2", demo).returncode == 0
    for transport in ("oci-archive", "docker-archive"):
        output_of("skopeo", "copy", f"{transport}:{archive}", f"dir:{tmp_path / transport}")
    buildah = ["buildah", "--root", tmp_path / "store", "--storage-driver", "vfs"]
    output_of(*buildah, "pull", f"docker-archive:{archive}")
    assert "team/demo" in output_of(*buildah, "images") and "v1.2" in output_of(*buildah, "images")


def test_a_refusal_names_its_cause_and_leaves_nothing(
    build, image, archive, demo, fake_runtime, caller_of, tmp_path
):
    lost = fake_runtime("liblost.so", "v", "lost")
    needy = caller_of(lost, "lost")
    lost.unlink()
    script = tmp_path / "script"
    script.write_text("#!/bin/sh\n")
    archive.write_text("the old one")
    for name in "bin", "circle", "dangling", "pipes":
        (tmp_path / name).mkdir()
    for name in "bin/demo", "lib":
        shutil.copy(script, tmp_path / name)
    (tmp_path / "circle/up").symlink_to(".")
    (tmp_path / "dangling/link").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipes/pipe")
    for words, complaint in (
        ([needy], "liblost.so was not found"),
        ([script], "not a dynamically linked program"),
        ([sys.executable, "service.py"], "use a Dockerfile"),
        (["--env", "NAME", demo], "--env takes NAME=VALUE"),
        (["--with", "bin", demo], "would be /bin/demo"),
        (["--with", "lib", demo], "would be /lib in"),
        (["--with", "circle", demo], "circle/up: Too many levels"),
        (["--with", "dangling", demo], "dangling/link: No such file"),
        (["--with", "pipes", demo], "neither a plain file nor a folder"),
        (["no-such-program"], "No such file"),
        (["--with", "no-such-file", demo], "no-such-file: No such file"),
        (["--tag", 'Demo"', demo], "cannot name an image"),
        (["--cuda", "12", demo], "needs libcudart.so.13"),
        (["--from-run", "false"], "the run of false failed"),
        (["--from-run", "sh", "-c", "kill $PPID"], "Terminated"),
        (["-o", tmp_path / "absent/image.tar", demo], "cannot write"),
        (["-o", os.devnull, demo], "not a plain file"),
        (["-o", needy, demo], "it is a program"),
    ):
        done = image(*words, cwd=tmp_path)
        assert done.returncode == 1 and complaint in done.stderr, done
    assert "tar is not installed" in image(demo, env={"PATH": ""}).stderr
    assert build.attempt([build.command, "image", demo]).returncode == 2

    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    assert "tar failed" in image(demo, preexec_fn=fill_the_disk).stderr
    assert list(archive.parent.iterdir()) == [archive] and archive.read_text() == "the old one"


@pytest.mark.release("builds the library again")
def test_the_containerfile_builds(build, source, archive, tmp_path):
    toolkit = build.nvcc.parents[1]
    if not toolkit.is_relative_to("/usr"):
        pytest.skip("needs a toolkit under /usr")
    variables = f"PATH={toolkit}/bin:/usr/bin", f"LD_LIBRARY_PATH={build.vendor_library.parent}"
    buildah = Buildah(tmp_path, *variables)
    buildah.build(source / "packaging/Containerfile", "BUILDER", source)
    buildah("push", "built", f"oci-archive:{archive}:latest")
    done = Container(build, archive).add_driver().run(CUDART_LITE_LOG="info")
    assert "every byte matches" in done.stdout and "active: version" in done.stderr
