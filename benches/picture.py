"""The picture of `decaesar survey` in the docs."""

import base64
import random
import re
import subprocess
from html import escape
from pathlib import Path

from common import BINARY, ROOT, encrypt, held_out, memory_folder

CELL, LINE, MARGIN = 8.4, 19, 14
BLOCKS = " ▏▎▍▌▋▊▉█"
COLOURS = {"decoded": "#4cc38a", "unsure": "#f0b04c"}


def corpus() -> str:
    """Sentences under four keys in turn, with some Base64 among them."""
    rng = random.Random(3)
    pool = [text for text in held_out("en-sentences") if text.isascii() and len(text) < 70]

    def line(shift: int) -> str:
        noise = base64.b64encode(rng.randbytes(36)).decode()
        return noise if rng.random() < 0.04 else encrypt(rng.choice(pool), shift)

    runs = [(0, 2600), (13, 4100), (3, 1500), (21, 2900)]
    return "".join(f"{line(shift)}\n" for shift, count in runs for _ in range(count))


def drawn(line: str, top: int) -> str:
    """Bars become rectangles and each phrase has its column, so that no font can misalign them."""
    parts = []
    for found in re.finditer(f"([{BLOCKS[1:]}]+)|[^{BLOCKS}]+(?: [^{BLOCKS}]+)*", line):
        left = f"{MARGIN + CELL * found.start():.1f}"
        if found[1]:
            width, colour = CELL * sum(map(BLOCKS.index, found[1])) / 8, line.split(" ")[0]
            size = f'width="{width:.1f}" height="13" fill="{COLOURS.get(colour, "#6ea8fe")}"'
            parts.append(f'<rect x="{left}" y="{top - 11}" {size}/>')
        else:
            parts.append(f'<text x="{left}" y="{top}">{escape(found[0])}</text>')
    return "".join(parts)


def draw() -> None:
    with memory_folder() as folder:
        Path(folder, "intercepts.txt").write_text(corpus())
        shown = subprocess.check_output([BINARY, "survey", "intercepts.txt"], cwd=folder).decode()
    lines = ["$ decaesar survey intercepts.txt", *shown.splitlines()]
    size = f'width="{80 * CELL + 2 * MARGIN:.0f}" height="{LINE * len(lines) + 2 * MARGIN}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14" '
        'fill="#e6e9ef" role="img"><title>decaesar survey</title>',
        '<rect width="100%" height="100%" rx="6" fill="#14181f"/>',
        *(drawn(line, MARGIN + 14 + LINE * row) for row, line in enumerate(lines)),
        "</svg>\n",
    ]
    (ROOT / "docs/survey.svg").write_text("\n".join(parts), "utf-8")
