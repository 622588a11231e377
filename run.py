"""Sets Azmina up in `.venv`, once, and runs it. It needs nothing but Python.

python run.py demo    or any other azmina command
python run.py test    the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    stamp, digest = ENVIRONMENT / f"installed{extra}", hashlib.sha256(wanted).hexdigest()
    enough = (stamp, ENVIRONMENT / "installed[test]")
    if any(done.exists() and done.read_text() == digest for done in enough):
        return
    print(f"Installing Azmina in {ENVIRONMENT}. This happens once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "-r", "requirements.txt"]
    if subprocess.call([*pip, "-e", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed, for the reason above. Mend that and run this again.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit("Azmina needs Python 3.11, 3.12 or 3.13. Install one and run this with it.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    command = [str(PYTHON), "-P", "-m", "azmina", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)  # so that a signal reaches Azmina itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
