"""The command line, the help and the manual agree with the code's tables, and links resolve."""

import re
import sys

import pytest
from tools import dynamic_entries, output_of


def names_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*|CUDART_LITE_[A-Z_]+", text))


def without_examples(page):
    return re.sub(r"(?ms)^```.*?^```|^    [^\n]*", "", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", without_examples(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_generated_pages_are_fresh(source, tmp_path):
    output_of(sys.executable, source / "scripts/write_manual.py", tmp_path)
    for name in ("reference.md", "cudart-lite.1"):
        fresh, committed = ((folder / name).read_text() for folder in (tmp_path, source / "docs"))
        assert fresh == committed, "run scripts/write_manual.py"


def test_the_help_and_the_manual_name_the_same_options_and_settings(build, source):
    helped = names_in(output_of(build.command, "--help"))
    manual = re.sub(r"\\f[BR]|\\", "", (source / "docs/cudart-lite.1").read_text())
    assert helped >= {"--cuda", "--format", "--json", "-o", "--version", "CUDART_LITE_LOG"}
    assert helped == names_in(manual) == names_in((source / "docs/reference.md").read_text())


def test_the_version_is_the_projects(build, source):
    name, version = output_of(build.command, "--version").split()
    assert f"project({name} VERSION {version} " in (source / "CMakeLists.txt").read_text()


def test_the_command_needs_only_glibc(build):
    assert set(dynamic_entries(build.command, "NEEDED")) <= {"libc.so.6", "libdl.so.2"}


def test_every_link_resolves_and_the_readme_leads_to_every_page(source):
    pages = set(source.glob("docs/*.md"))
    for page in [*source.glob("*.md"), *pages]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", without_examples(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), (page, link)
    listed = re.findall(r"\]\((docs/[\w-]+\.md)", (source / "README.md").read_text())
    assert {source / path for path in listed} == pages


@pytest.fixture(params=[{}, {"POSIXLY_CORRECT": "1"}], ids=["gnu", "posix"])
def command(build, request):
    return lambda *words: build.attempt([build.command, *words], env=request.param)


def test_options_after_a_program_are_its_own(command):
    done = command("run", "--cuda", "13", "printf", "%s,", "--help", "--", "--cuda")
    assert (done.returncode, done.stdout) == (0, "--help,--,--cuda,")


def test_options_may_follow_a_file(command):
    done = command("env", "true", "--cuda=13", "--format", "systemd")
    assert done.returncode == 0 and done.stdout.startswith("Environment=")


@pytest.mark.parametrize("words", [["-h"], ["image", "--help"], ["doctor", "file", "-h", "--bad"]])
def test_help_is_given_wherever_it_is_asked_for(command, words):
    done = command(*words)
    assert (done.returncode, done.stdout) == (0, command("--help").stdout) and done.stdout


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("walk", 2, "unknown command walk"),
        ("run --req true", 125, "unknown option --req"),
        ("run --lean=1 true", 125, "unknown option --lean=1"),
        ("run -", 125, "unknown option -"),
        ("run --cuda --lean true", 125, "--cuda takes 12 or 13"),
        ("report --json", 125, "--json takes a file name"),
        ("report --stuck soon true", 125, "--stuck takes a time such as 60s, 5m or 1.5h"),
        ("report --stuck 0 true", 125, "--stuck takes a time such as 60s, 5m or 1.5h"),
        ("report --stuck nan true", 125, "--stuck takes a time such as 60s, 5m or 1.5h"),
        ("status 1 2", 2, "status takes one process id"),
        ("doctor --json=file", 2, "unknown option --json=file"),
        ("doctor one --json two", 2, "doctor takes one file"),
        ("doctor -- --json --peers", 2, "doctor takes one file"),
        ("image --tag -o file true", 2, "--tag takes a name"),
        ("image -o= true", 2, "-o takes a file name"),
        ("image -output file true", 2, "unknown option -output"),
        ("image true -o file", 2, "image needs either -o or --root, before the program"),
    ],
)
def test_a_bad_command_line_gets_one_line(command, words, status, complaint):
    done = command(*words.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr == f"cudart-lite: {complaint}; see cudart-lite --help\n"
