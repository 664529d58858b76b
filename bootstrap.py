#!/usr/bin/env python3
"""Set up .venv with the locked dependencies, if that is not done yet, and run a command in it.

python3 bootstrap.py snakemake --cores 2
python3 bootstrap.py pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / "bin"
LOCK = ROOT / "requirements.lock"


def set_up() -> None:
    receipt = ENVIRONMENT / "installed.txt"
    wanted = f"{ROOT}\n{LOCK.read_text()}"  # an environment does not survive being moved
    if receipt.exists() and receipt.read_text() == wanted and (PROGRAMS / "python").exists():
        return
    print(f"Installing the locked dependencies in {ENVIRONMENT} ...", file=sys.stderr)
    # An environment that this script did not make may hold someone's work, and is only added to.
    venv.create(ENVIRONMENT, clear=receipt.exists(), symlinks=True, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--no-deps"]
    if subprocess.call([*pip, "--requirement", str(LOCK), "--editable", str(ROOT)]):
        sys.exit("pip could not install the dependencies; its message is above.")
    receipt.write_text(wanted)


def main(command: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dyadflow needs Python 3.11 or newer.")
    set_up()
    if command:
        os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
