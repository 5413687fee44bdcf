"""The tables on chat, logs and code, and on partly shifted text."""

import random

import texts
from common import encrypt, held_out, table
from measure import BINS, encrypt_all, letters, ours, percent, records


def kinds() -> dict[str, list[str]]:
    chat = [body for _, body in texts.chat()]
    prose = held_out("en-sentences")
    return {"prose": prose, "chat": chat, "logs": texts.logs(), "code": texts.code()}


def exact(plain: list[str], cipher: list[str], *flags: str) -> str:
    got = ours("--keys", "runs", *flags)(cipher)
    return percent(p == g for p, g in zip(plain, got, strict=True))


def real_text() -> str:
    rows = []
    for name, plain in kinds().items():
        cipher, in_runs = encrypt_all(plain), encrypt_all(plain, 50)
        shifted = [exact(plain, cipher), exact(plain, cipher, "--learn"), exact(plain, in_runs)]
        kept = [exact(plain, plain), exact(plain, plain, "--spans")]
        rows.append([name, str(len(plain)), *shifted, *kept])
    header = ["text", "lines", "a key for each", "with `--learn`", "a key every 50"]
    return table([*header, "plain, kept", "with `--spans`"], rows)


def calibration(sample: dict[str, list[str]]) -> str:
    columns = []
    for plain in sample.values():
        got = zip(plain, records(encrypt_all(plain)), strict=True)
        results = [(record["confidence"], record["text"] == text) for text, record in got]
        bins = ([hit for chance, hit in results if low <= chance < high] for low, high in BINS)
        columns.append([f"{percent(hits)} of {len(hits)}" for hits in bins])
    rows = [[f"{a} to {b}", *cells] for (a, b), *cells in zip(BINS, *columns, strict=True)]
    return table(["confidence", *sample], rows)


def spans() -> str:
    rng = random.Random(9)
    long = [text for text in held_out("en-sentences") if text.count(" ") >= 13]

    def hide(text: str, count: int, key: int = 0) -> str:
        words = text.split(" ")
        start = rng.randrange(len(words) - count + 1)
        hidden = encrypt(" ".join(words[start : start + count]), key or rng.randrange(1, 26))
        return " ".join([*words[:start], hidden, *words[start + count :]])

    cases = {f"{n} words in a sentence": (long, [hide(s, n) for s in long]) for n in (2, 4, 8)}
    cases["4 words under ROT13"] = (long, [hide(s, 4, 13) for s in long])
    halves = [long, long[::-1], encrypt_all(long), encrypt_all(long[::-1], 2)]
    joined = [[f"{a} {b}" for a, b in zip(*halves[i : i + 2], strict=True)] for i in (0, 2)]
    cases["two keys in a line"] = (joined[0], joined[1])
    said = [(name, body) for name, body in texts.chat() if letters(body) >= 20]
    cipher = [name + encrypt(body, rng.randrange(26)) for name, body in said]
    cases["chat behind a plain name"] = ([name + body for name, body in said], cipher)
    rows = []
    for name, (plain, cipher) in cases.items():
        got = zip(plain, records(cipher), strict=True)
        doubted = percent(r["confidence"] < 0.9 for p, r in got if r["text"] != p)
        rows.append([name, str(len(plain)), exact(plain, cipher, "--spans"), doubted])
    return table(["shifted", "lines", "exact with `--spans`", "doubted without it"], rows)
