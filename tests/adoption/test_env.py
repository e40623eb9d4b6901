"""cudart-lite env and cudart-lite path."""

import shlex
import shutil

import pytest
from launching import NO_FRONT, relinked_elsewhere, succeeds

SHOW = 'echo "$LD_PRELOAD|$LD_LIBRARY_PATH|$ASAN_OPTIONS"'
AWKWARD = {"LD_LIBRARY_PATH": '/it\'s "here"/`id`/$(id)/100%/back\\slash'}


def test_a_shell_gets_what_run_sets_however_often_it_asks(build, run):
    ask = f'eval "$({build.command} env --cuda 13)"'
    env = {"LD_LIBRARY_PATH": f"{AWKWARD['LD_LIBRARY_PATH']}:{build.drivers}/simulated"}
    expected = run("--cuda=13", "bash", "-c", SHOW, env=env).stdout
    assert "cudart-lite-preload-front" in expected and "$(id)" in expected
    succeeds(build.attempt(["bash", "-c", f"{ask}; {ask}; {SHOW}"], env=env), expected)


def test_takes_the_major_from_a_program_and_can_undo_itself(build, source, tmp_path):
    program = relinked_elsewhere(build, source, tmp_path)
    ask = f"{build.command} env {program}"
    script = f"""eval "$({ask})"; {program}
        eval "$(CUDART_LITE_DISABLE=1 {ask})"; echo ${{LD_PRELOAD-unset}}"""
    succeeds(build.attempt(["sh", "-c", script]), "cudaSuccess\nunset\n")


def test_systemd_and_a_container_get_the_same_values(build):
    def printed(form):
        done = build.attempt([build.command, "env", "--cuda=12", "--format", form], env=AWKWARD)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    plain = printed("container")
    assert plain[1] == f"LD_LIBRARY_PATH={AWKWARD['LD_LIBRARY_PATH']}" and len(plain) == 3
    units = printed("SystemD")
    assert "100%%" in units[1]
    assert [shlex.split(line.replace("%%", "%")) for line in units] == [
        [f"Environment={line}"] for line in plain
    ]


@pytest.mark.parametrize(
    ("arguments", "env", "status", "words"),
    [
        (["env"], NO_FRONT, 2, "--cuda"),
        (["env", "absent"], {}, 2, "not a program"),
        (["env", "true"], NO_FRONT, 1, "no sign of a CUDA runtime"),
        (["env", "--format=xml"], {}, 2, "shell, systemd or container"),
        (["env", "--cuda=13", "--format=container"], {"ASAN_OPTIONS": "a\nb"}, 1, "line break"),
        (["path", "file"], {}, 2, "takes no file"),
        (["path", "--format=shell"], {}, 2, "unknown option"),
    ],
)
def test_refusals(build, arguments, env, status, words):
    done = build.attempt([build.command, *arguments], env=env)
    assert (done.returncode, done.stdout) == (status, "") and words in done.stderr


def test_path_is_the_librarys_folder(build, tmp_path):
    succeeds(build.attempt([build.command, "path"]), f"{build.library.parent}\n")
    done = build.attempt([build.command, "path", "--cuda", "12"])
    succeeds(done, f"{build.library.parents[1]}/12\n")
    assert build.attempt([shutil.copy(build.command, tmp_path), "path"]).returncode == 1
