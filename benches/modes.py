"""Messages for each mode with their true plaintexts, and the tables of confidence against truth.

Each kind of text is cut in two. Constants are fitted on the first half, and reported on the second.
"""

import base64
import json
import random
import subprocess
import uuid
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

import ciphers
import texts
from common import BINARY, encrypt, held_out, table
from measure import BINS, letters, percent

Half = Literal["fit", "report"]
WIDEST = "--cipher auto --unwrap --spans"
# The most lines of each kind of text.
LINES = 600


class Result(NamedTuple):
    is_right: bool
    confidence: float


@cache
def sample(half: Half) -> dict[str, list[str]]:
    prose = held_out("en-sentences")
    kinds = {
        "prose": prose,
        "capitals": [text.upper() for text in prose],
        "chat": [name + said for name, said in texts.chat()],
        "logs": texts.logs(),
        "code": texts.code(),
    }
    halves = {}
    for name, lines in kinds.items():
        middle = len(lines) // 2
        own = sorted({s for s in (lines[:middle] if half == "fit" else lines[middle:]) if s.isascii()})
        halves[name] = random.Random(2).sample(own, min(len(own), LINES))
    return halves


def plain(text: str, _: random.Random) -> bytes:
    return text.encode()


def rot47(text: str, _: random.Random) -> bytes:
    return bytes(33 + (x + 14) % 94 if x > 32 else x for x in text.encode())


def atbash(text: str, _: random.Random) -> bytes:
    return ciphers.by_letter(text, lambda x, _: 25 - x)


def famous(text: str, rng: random.Random) -> bytes:
    return encrypt(text, rng.choice([13, 13, 3])).encode()


def in_base64(text: str, _: random.Random) -> bytes:
    return base64.b64encode(text.encode())


def stretch(cipher: ciphers.Cipher, fewest: int, most: int) -> ciphers.Cipher:
    """`cipher` over a few words, if the text has twice as many."""

    def hide(text: str, rng: random.Random) -> bytes:
        words, count = text.split(" "), rng.randint(fewest, most)
        if len(words) < 2 * count:
            return text.encode()
        start = rng.randrange(len(words) - count + 1)
        parts = [word.encode() for word in words]
        parts[start : start + count] = [cipher(" ".join(words[start : start + count]), rng)]
        return b" ".join(parts)

    return hide


OTHERS = [rot47, rot47, atbash, *(ciphers.KINDS[f"`{name}`"] for name in ("xor", "ascii95", "affine"))]
OTHERS += [ciphers.keyword(1, 4)]
WHOLE = [plain, plain, ciphers.caesar, famous]
LAYERS = [in_base64, ciphers.KINDS["a shift in Base64"], ciphers.KINDS["Base64 in a shift"]]
STRETCHES = [stretch(ciphers.caesar, 1, 4), stretch(famous, 1, 4)]
# How the messages of each mode are made, each way as likely as another.
MODES: dict[str, list[ciphers.Cipher]] = {
    "no flags": [ciphers.caesar],
    "--spans": WHOLE + STRETCHES,
    "--cipher auto": WHOLE + OTHERS,
    "--cipher auto --unwrap": WHOLE + OTHERS + LAYERS,
    WIDEST: WHOLE + STRETCHES + [stretch(each, 4, 6) for each in (rot47, atbash, in_base64)],
}
DATA: list[Callable[[random.Random], str]] = [
    lambda rng: rng.randbytes(rng.choice([16, 20, 32])).hex(),
    lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
    lambda rng: ", ".join(str(rng.randrange(10 ** rng.randint(1, 4))) for _ in range(12)),
    lambda rng: base64.b64encode(rng.randbytes(rng.randint(12, 57))).decode(),
]


def results(pairs: list[tuple[str, bytes]], flags: str, binary: str = BINARY) -> list[Result]:
    command = [binary, "--split", "lines", "--format", "jsonl", "--keys", "each", "-q"]
    command += flags.split() if flags.startswith("-") else []
    # The opening tells an input's encoding.
    hidden = b"." * 1024 + b"\n" + b"".join(message + b"\n" for _, message in pairs)
    records = map(json.loads, subprocess.check_output(command, input=hidden).splitlines()[1:])
    got = zip(pairs, records, strict=True)
    return [Result(record["text"] == text, record["confidence"]) for (text, _), record in got]


def made(lines: list[str], ways: list[ciphers.Cipher]) -> list[tuple[str, bytes]]:
    rng = random.Random(6)
    return [(text, rng.choice(ways)(text.expandtabs(), rng)) for text in map(str.expandtabs, lines)]


@cache
def cases(mode: str, half: Half) -> list[tuple[str, bytes]]:
    return made([line for lines in sample(half).values() for line in lines] * 2, MODES[mode])


def calibration() -> str:
    columns = []
    for mode in MODES:
        got = results(cases(mode, "report"), mode)
        bins = ([r.is_right for r in got if low <= r.confidence < high] for low, high in BINS)
        columns.append([f"{percent(hits)} of {len(hits)}" for hits in bins])
    rows = [[f"{a} to {b}", *cells] for (a, b), *cells in zip(BINS, *columns, strict=True)]
    return table(["confidence", *(f"`{m}`" if m.startswith("-") else m for m in MODES)], rows)


def by_text() -> str:
    """What the widest flags keep, and what `--cipher auto` gets right from 20 letters on."""
    rows, ways = [], [rot47, ciphers.KINDS["`xor`"], ciphers.caesar]
    for name, lines in sample("report").items():
        kept = percent(r.is_right for r in results(made(lines, [plain]), WIDEST))
        long = [text for text in lines if letters(text) >= 20]
        got = [results(made(long, [way]), "--cipher auto") for way in ways]
        wrong = percent(r.confidence >= 0.9 and not r.is_right for each in got for r in each)
        rows.append([name, kept, *(percent(r.is_right for r in each) for each in got), wrong])
    rng = random.Random(8)
    data = [make(rng) for make in DATA for _ in range(LINES)]
    kept = percent(r.is_right for r in results(made(data, [plain]), WIDEST))
    rows.append(["hashes, UUIDs, numbers, noise in Base64", kept, *"----"])
    return table(["text", "plain, kept", "ROT47", "XOR", "a shift", "sure and wrong"], rows)
