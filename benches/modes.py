"""Messages for each mode with their true plaintexts, and the tables of confidence against truth.

Each kind of text is cut in two. Constants are fitted on the first half, and reported on the second.
"""

import base64
import json
import random
import string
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
        own = sorted(
            {s for s in (lines[:middle] if half == "fit" else lines[middle:]) if s.isascii()}
        )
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
    """`cipher` over a few words, if they have six letters and the text has twice as many."""

    def hide(text: str, rng: random.Random) -> bytes:
        words, count = text.split(" "), rng.randint(fewest, most)
        start = rng.randrange(max(1, len(words) - count + 1))
        chosen, parts = " ".join(words[start : start + count]), [word.encode() for word in words]
        if len(words) >= 2 * count and letters(chosen) >= 6:
            parts[start : start + count] = [cipher(chosen, rng)]
        return b" ".join(parts)

    return hide


OTHERS = [
    rot47,
    rot47,
    atbash,
    *(ciphers.KINDS[f"`{name}`"] for name in ("xor", "ascii95", "affine")),
]
OTHERS += [ciphers.keyword(1, 4)]
# Most text that is searched is plain, and most of the rest has a shift.
WHOLE: list[ciphers.Cipher] = [*[plain] * 32, *[ciphers.caesar, famous] * 8]
LAYERS = [in_base64, ciphers.KINDS["a shift in Base64"], ciphers.KINDS["Base64 in a shift"]]
STRETCHES = [stretch(ciphers.caesar, 1, 4), stretch(famous, 1, 4)]
# Whoever asks for spans expects them.
PARTLY: list[ciphers.Cipher] = [plain, plain, ciphers.caesar, famous, *STRETCHES]
# How the messages of each mode are made, each way as likely as another.
MODES: dict[str, list[ciphers.Cipher]] = {
    "no flags": [ciphers.caesar],
    "--spans": PARTLY,
    "--cipher auto": WHOLE + OTHERS,
    "--cipher auto --unwrap": WHOLE + OTHERS + LAYERS,
    WIDEST: PARTLY + [stretch(each, 4, 6) for each in (rot47, atbash, in_base64)],
}
DATA: list[Callable[[random.Random], str]] = [
    lambda rng: rng.randbytes(rng.choice([16, 20, 32])).hex(),
    lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
    lambda rng: ", ".join(str(rng.randrange(10 ** rng.randint(1, 4))) for _ in range(12)),
    lambda rng: base64.b64encode(rng.randbytes(rng.randint(12, 57))).decode(),
    lambda rng: "".join(
        rng.choices(string.ascii_uppercase + 4 * string.digits, k=rng.randint(8, 30))
    ),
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
    lines = [line for lines in sample(half).values() for line in lines]
    if mode != "no flags":
        return made(2 * lines, MODES[mode])
    # Only short messages are in doubt, and the model is one of prose.
    prose = held_out("en-sentences")[slice(500) if half == "fit" else slice(500, None)]
    openings = {
        " ".join(line.split()[at : at + n]) for line in prose for at in (0, 3) for n in (1, 2)
    }
    return made(sorted(filter(letters, openings)), MODES[mode])


@cache
def data(seed: int) -> list[tuple[str, bytes]]:
    rng = random.Random(seed)
    return made([make(rng) for make in DATA for _ in range(LINES)], [plain])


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
    kept = percent(r.is_right for r in results(data(2), WIDEST))
    rows.append(["hashes, UUIDs, numbers, codes, noise in Base64", kept, *"----"])
    return table(["text", "plain, kept", "ROT47", "XOR", "a shift", "sure and wrong"], rows)
