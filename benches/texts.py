"""Real chat, logs and code to measure on, from Debian. No model was trained on these files."""

import re
import subprocess
from pathlib import Path

from common import ROOT

FOLDER = ROOT / "target/bench-texts"


def unpacked(package: str) -> Path:
    folder = FOLDER / package
    if not folder.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", package], cwd=FOLDER, check=True)
        [archive] = FOLDER.glob(f"{package}_*.deb")
        subprocess.run(["dpkg-deb", "--extract", archive, folder], check=True)
    return folder


def lines(files: list[Path]) -> list[str]:
    """Those that have letters, and no control characters but tabs."""
    every = (line for file in files for line in file.read_text("utf-8", "replace").split("\n"))
    return [s for s in every if re.search("[A-Za-z]", s) and s.expandtabs().isprintable()]


def chat() -> list[tuple[str, str]]:
    """The IRC lines that the fortunes quote: each one's name, and what was said."""
    folder = unpacked("fortunes") / "usr/share/games/fortunes"
    quoted = lines([folder / name for name in ("knghtbrd", "debian", "linux")])
    found = (re.fullmatch(r"(<[^ >]+> )(.*[A-Za-z].*)", line) for line in quoted)
    return [(match[1], match[2]) for match in found if match]


def logs() -> list[str]:
    """Fail2ban's samples of the logs of about 90 servers."""
    files = sorted(unpacked("fail2ban").glob("**/tests/files/logs/*"))
    return [s for s in lines([f for f in files if f.is_file()]) if not s.startswith("#")]


def code() -> list[str]:
    """The core of Docutils, in Python."""
    return lines(sorted(unpacked("python3-docutils").glob("**/docutils/*.py")))
