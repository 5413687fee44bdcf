"""Real prose, chat, logs and code to measure on, from Debian.

No model was trained on these files, but for the long code, which serves only for timing.
"""

import gzip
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


def long_prose() -> list[str]:
    """About 30 MB of distinct sentences, from the Linux manual and the dictionary GCIDE."""
    manual = sorted(unpacked("linux-doc-6.1").glob("**/*.rst.gz"))
    dictionary = sorted(unpacked("dict-gcide").glob("**/gcide.dict.dz"))
    sentences: dict[str, None] = {}
    for file in manual + dictionary:
        text = gzip.decompress(file.read_bytes()).decode("ascii", "ignore")
        for paragraph in text.split("\n\n"):
            for sentence in re.findall(r"[A-Z][^.?!]{20,}[.?!]", " ".join(paragraph.split())):
                # Tables and markup have many characters that are no small letters.
                if sum(c.islower() or c == " " for c in sentence) > 0.85 * len(sentence):
                    sentences[sentence] = None
    return list(sentences)


def long_code() -> list[str]:
    """About 60 MB of lines: the source of Go, with its generated tables."""
    files = (f for f in sorted(unpacked("golang-1.19-src").glob("**/*.go")) if f.is_file())
    every = (line for file in files for line in file.read_text("ascii", "ignore").splitlines())
    return [line for line in every if line.strip()]
