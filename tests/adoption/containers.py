"""Unpacks an image with umoci, and starts it as a container's runtime would."""

import json
import os
import shutil
import subprocess

import pytest
from tools import output_of

from harness import Root, real_driver

# The root is read-only, and only /dev/shm can be written.
START = """root=$0
mount --bind "$root" "$root"
mount -o remount,bind,ro "$root"
for name in dev proc sys; do mount --rbind /$name "$root/$name"; done
mount -t tmpfs tmpfs "$root/dev/shm"
exec env -i "$@"
"""


def require_tools(*names):
    if missing := [name for name in names if not shutil.which(name)]:
        pytest.skip(f"needs {' and '.join(missing)}")
    if os.geteuid() != 0 or not Root.can_enter():
        pytest.skip("needs root, and chroot")


class Buildah:
    """Builds on a base that is this machine's own /usr, so that no image has to be fetched."""

    OPTIONS = (
        "--isolation=chroot",
        "--volume=/usr:/usr:ro",
        "--volume=/etc/alternatives:/etc/alternatives:ro",
    )

    def __init__(self, folder, *variables):
        require_tools("buildah")
        self.store, base = folder / "store", folder / "base"
        (base / "tmp").mkdir(parents=True)
        for name in ("bin", "lib", "lib64"):
            (base / name).symlink_to(f"usr/{name}")
        made = self("from", "scratch")
        self("copy", made, base, "/")
        self("config", *(f"--env={variable}" for variable in variables), made)
        self("commit", made, "base")

    def __call__(self, *words):
        return output_of("buildah", "--root", self.store, "--storage-driver", "vfs", *words).strip()

    def build(self, recipe, base_argument, context):
        words = "--pull-never", f"--build-arg={base_argument}=base", "-f", recipe, "-t", "built"
        self("build", *self.OPTIONS, *words, context)


class Container:
    def __init__(self, build, archive, version="latest"):
        require_tools("umoci")
        self.build, layout, bundle = build, archive.with_name("layout"), archive.with_name("bundle")
        layout.mkdir()
        output_of("tar", "-xf", archive, "-C", layout)
        output_of("umoci", "unpack", "--image", f"{layout}:{version}", bundle)
        self.root = bundle / "rootfs"
        self.process = json.loads((bundle / "config.json").read_text())["process"]
        self.files = {str(path.relative_to(self.root)) for path in self.root.rglob("*")}

    def add_driver(self, driver="simulated", folder="usr/local/nvidia/lib64"):
        file = real_driver() if driver == "real" else self.build.drivers / "simulated/libcuda.so.1"
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, self.root / folder / "libcuda.so.1")
        return self

    def run(self, **env):
        for name in ("dev", "proc", "sys"):
            (self.root / name).mkdir(exist_ok=True)
        user = "{uid}:{gid}".format(**self.process["user"])
        variables = [*self.process["env"], *(f"{name}={value}" for name, value in env.items())]
        enter = [shutil.which("chroot"), f"--userspec={user}", self.root]
        command = [
            *Root.ENTER,
            "sh",
            "-ec",
            START,
            self.root,
            *variables,
            *enter,
            *self.process["args"],
        ]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
