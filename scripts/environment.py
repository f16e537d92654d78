"""Create the project's virtual environment on first use, and run Python inside it."""

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))


def _install(extras: str, stamp: str, wanted: bytes) -> None:
    import subprocess

    print(f"Installing freemoments into {VENV}; this happens once.", file=sys.stderr)
    target = ROOT + (f"[{extras}]" if extras else "")
    steps = [
        [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target],
        [PYTHON, "-m", "compileall", "-q", os.path.join(ROOT, "freemoments")],
    ]
    if not any(name.startswith("ready") for name in os.listdir(VENV)):
        steps.insert(0, [sys.executable, "-m", "venv", VENV])
    for step in steps:
        if subprocess.run(step, stdout=sys.stderr).returncode:
            sys.exit(f"This failed, for the reason above: {' '.join(step)}")
    with open(stamp, "wb") as file:
        file.write(wanted)


def run(extras: str, *arguments: str) -> None:
    """Become the environment's Python, installing first if the requirements have changed."""
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("freemoments needs Python 3.10 or later.")
    os.makedirs(VENV, exist_ok=True)
    with open(os.path.join(ROOT, "pyproject.toml"), "rb") as file:
        wanted = os.fsencode(ROOT) + file.read()
    stamp = os.path.join(VENV, f"ready-{extras}")
    with open(stamp if os.path.exists(stamp) else os.devnull, "rb") as file:
        is_current = file.read() == wanted
    if not is_current:
        _install(extras, stamp, wanted)
    if os.name == "nt":
        import subprocess

        sys.exit(subprocess.run([PYTHON, *arguments]).returncode)
    os.execv(PYTHON, [PYTHON, *arguments])
