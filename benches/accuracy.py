"""Rebuild the tables of docs/accuracy.md and docs/ciphers.md: `benches/rebuild accuracy`.

Given files of English messages, one on a line, it prints the tables for those instead.
"""

import base64
import random
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import ciphers
import long_keys
import mixed
import modes
import picture
from common import LATIN, RU33, build, caesar, encrypt, held_out, rewrite, table
from lantern import fitness
from lantern.modules import shift as lantern_shift
from measure import Solver, encrypt_all, letters, ours, percent, records

CLASSES = {"1-4": (1, 4), "5-9": (5, 9), "10-19": (10, 19), "20-39": (20, 39), "40+": (40, 10**9)}
OVER_LATIN = ["en", "cs", "da", "de", "es", "fi", "fr", "id", "it", "la", "nl", "pl", "pt", "sv"]
LANGUAGES = dict.fromkeys([*OVER_LATIN, "tr"], LATIN) | {
    "ru": RU33,
    "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
}


def by_caesar(messages: list[str]) -> list[str]:
    program = caesar()
    return [subprocess.check_output(program, input=m.encode()).decode() for m in messages]


def by_lantern(messages: list[str]) -> list[str]:
    best = (lantern_shift.crack(message, fitness.english.quadgrams)[0] for message in messages)
    return ["".join(found.plaintext) for found in best]


def accuracy_row(name: str, solve: Solver, plain: list[str], run: int = 1) -> list[str]:
    pairs = list(zip(plain, solve(encrypt_all(plain, run)), strict=True))
    cells = (percent(p == g for p, g in pairs if a <= letters(p) <= b) for a, b in CLASSES.values())
    return [name, *cells]


def by_length(plain: list[str]) -> str:
    counts = [str(sum(a <= letters(p) <= b for p in plain)) for a, b in CLASSES.values()]
    rows = [
        accuracy_row("**decaesar**, each message alone", ours(), plain),
        accuracy_row("`--keys runs`, a new key for each", ours("--keys", "runs"), plain),
        accuracy_row("`--keys runs`, a new key every 50", ours("--keys", "runs"), plain, 50),
        accuracy_row("`--method frequency`", ours("--method", "frequency"), plain),
        accuracy_row("`--method top-e`", ours("--method", "top-e"), plain),
        accuracy_row("lantern, quadgrams", by_lantern, plain),
        accuracy_row("bsdgames `caesar`", by_caesar, plain),
    ]
    return table(["letters", *CLASSES], [*rows, ["messages", *counts]])


def hard_text(plain: list[str]) -> str:
    rng = random.Random(5)
    words = [re.findall("[a-z]+", text.lower()) for text in plain]
    joined = ["".join(each).upper() for each in words]

    def tail() -> str:
        return "".join(rng.choices(LATIN + "0123456789", k=8))

    kinds = {
        "no spaces": joined,
        "groups of five": [" ".join(re.findall(".{1,5}", text)) for text in joined],
        "spaced letters": [" ".join(text) for text in joined],
        "camelCase": [each[0] + "".join(map(str.title, each[1:])) for each in words],
        "snake_case": ["_".join(each) for each in words],
        "flag with digits for letters": [
            f"flag{{{'_'.join(each).translate(str.maketrans('oiea', '0134'))}}}" for each in words
        ],
        "flag with a random tail": [f"flag{{{'_'.join(each)}_{tail()}}}" for each in words],
    }
    rows = [accuracy_row(name, ours(), texts) for name, texts in kinds.items()]
    return table(["letters", *CLASSES], rows)


def noise(plain: list[str]) -> str:
    rng = random.Random(7)

    def vigenere(text: str) -> str:
        key = rng.sample(range(26), 5)
        return "".join(encrypt(c, key[i % 5]) for i, c in enumerate(text))

    kinds: dict[str, Callable[[str], str]] = {
        "Vigenere, key of 5": vigenere,
        "Base64": lambda text: base64.b64encode(text.encode()).decode(),
        "hex digits": lambda text: rng.randbytes(len(text)).hex(),
        "random letters": lambda text: re.sub("[a-zA-Z]", lambda _: rng.choice(LATIN), text),
    }
    rows = []
    for name, spoil in kinds.items():
        got = zip(plain, records([spoil(text) for text in plain]), strict=True)
        doubted = [(letters(text), record["confidence"] < 0.5) for text, record in got]
        cells = (percent(hit for n, hit in doubted if a <= n <= b) for a, b in CLASSES.values())
        rows.append([name, *cells])
    return table(["letters in the original", *CLASSES], rows)


def languages() -> str:
    rows = []
    for code, alphabet in LANGUAGES.items():
        plain = [s for s in held_out(f"{code}-sentences") if letters(s, alphabet) >= 10]
        cipher = encrypt_all(plain, alphabet=alphabet)
        told = zip(plain, records(cipher, "--lang", code), strict=True)
        auto = list(zip(plain, records(cipher, "--lang", "auto"), strict=True))
        named = percent(r["lang"] == code for p, r in auto if letters(p, alphabet) >= 40)
        right = [percent(p == r["text"] for p, r in pairs) for pairs in (told, auto)]
        rows.append([code, str(len(plain)), *right, named])
    header = ["language", "sentences", "right when told", "right under `auto`", "named rightly"]
    return table(header, rows)


def english_sample() -> list[str]:
    """Every sentence, and every distinct opening of one to six words."""
    sentences = held_out("en-sentences")
    openings = {" ".join(text.split()[:count]) for text in sentences for count in range(1, 7)}
    sample = sorted(openings | set(sentences))
    random.Random(1).shuffle(sample)
    return sample


def main() -> None:
    build()
    own = [line for name in sys.argv[1:] for line in Path(name).read_text("utf-8").splitlines()]
    plain = [text for text in own or english_sample() if letters(text)]
    sections = {
        "length": by_length(plain),
        "hard": hard_text(plain),
        "calibration": mixed.calibration({"messages": plain}),
        "noise": noise(plain),
    }
    if own:
        print(*sections.values(), sep="\n\n")
        return
    words = held_out("en-single-words")
    rivals = {
        "**decaesar**": ours(),
        "lantern, quadgrams": by_lantern,
        "bsdgames `caesar`": by_caesar,
    }
    rows = [accuracy_row(name, solve, words)[:4] for name, solve in rivals.items()]
    sections["words"] = table(["letters", *list(CLASSES)[:3]], rows)
    sections["calibration"] = mixed.calibration({**mixed.kinds(), "prose": plain})
    sections |= {"real": mixed.real_text(), "spans": mixed.spans()}
    sections |= {"modes": modes.calibration(), "wide": modes.by_text()}
    rewrite("accuracy.md", {**sections, "languages": languages()})
    rewrite("ciphers.md", ciphers.tables() | long_keys.tables())
    picture.draw()


if __name__ == "__main__":
    main()
