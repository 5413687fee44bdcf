"""The tables of docs/ciphers.md: each cipher by length, beside lantern."""

import base64
import itertools
import random
import re
import subprocess
from collections.abc import Callable

from common import BINARY, LATIN, held_out, table
from lantern import fitness
from lantern.analysis import frequency
from lantern.modules import shift as lantern_shift
from lantern.modules import vigenere as lantern_vigenere
from measure import percent

LENGTHS = [10, 20, 40, 80]
TRIALS = 300
# lantern is slow.
RIVAL_TRIALS = 40

Cipher = Callable[[str, random.Random], bytes]


def openings(count: int) -> list[str]:
    """Sentences, joined if need be, and cut at the end of the word that has letter `count`."""
    pool = [text for text in held_out("en-sentences") if text.isascii()]
    pattern = re.compile(rf"(?:[^A-Za-z]*[A-Za-z]){{{count}}}\S*")
    found = (pattern.match(" ".join(pool[i : i + 8])) for i in range(TRIALS))
    return [match[0] for match in found if match]


def by_letter(text: str, rule: Callable[[int, int], int]) -> bytes:
    """`rule` takes a letter's place in the alphabet, and in the text."""
    counter = itertools.count()

    def turn(match: re.Match[str]) -> str:
        small = LATIN[rule(LATIN.index(match[0].lower()), next(counter)) % 26]
        return small if match[0].islower() else small.upper()

    return re.sub("[A-Za-z]", turn, text).encode()


def linear(multipliers: list[int], steps: range) -> Cipher:
    def cipher(text: str, rng: random.Random) -> bytes:
        times, plus, step = rng.choice(multipliers), rng.randrange(26), rng.choice(steps)
        return by_letter(text, lambda x, i: times * x + plus + step * i)

    return cipher


def keyword(sign: int, period: int) -> Cipher:
    def cipher(text: str, rng: random.Random) -> bytes:
        key = rng.choices(range(26), k=period)
        return by_letter(text, lambda x, i: sign * x + key[i % period])

    return cipher


def bytewise(keys: int, rule: Callable[[int, int], int]) -> Cipher:
    def cipher(text: str, rng: random.Random) -> bytes:
        tries = (rng.randrange(1, keys) for _ in itertools.count())
        each = (bytes(rule(byte, key) for byte in text.encode()) for key in tries)
        return next(hidden for hidden in each if b"\n" not in hidden and b"\r" not in hidden)

    return cipher


caesar = linear([1], range(1))
KINDS: dict[str, Cipher] = {
    "`caesar`": caesar,
    "`ascii94`": bytewise(94, lambda x, key: x if x == 32 else 33 + (x - 33 + key) % 94),
    "`ascii95`": bytewise(95, lambda x, key: 32 + (x - 32 + key) % 95),
    "`bytes`": bytewise(256, lambda x, key: (x + key) % 256),
    "`xor`": bytewise(256, lambda x, key: x ^ key),
    "`affine`": linear([n for n in range(3, 26, 2) if n != 13], range(1)),
    "`progressive`": linear([1], range(1, 26)),
    "`vigenere`, key of 4": keyword(1, 4),
    "`beaufort`, key of 4": keyword(-1, 4),
    "a shift in Base64": lambda text, rng: base64.b64encode(caesar(text, rng)),
    "Base64 in a shift": lambda text, rng: caesar(base64.b64encode(text.encode()).decode(), rng),
    "a reversed shift": lambda text, rng: caesar(text[::-1], rng),
}


def ours(plain: list[str], cipher: Cipher) -> str:
    rng = random.Random(4)
    hidden = b"".join(cipher(text, rng) + b"\n" for text in plain)
    flags = ["--split", "lines", "--keys", "each", "--cipher", "auto", "--unwrap", "-q"]
    got = subprocess.check_output([BINARY, *flags], input=hidden).split(b"\n")[:-1]
    return percent(p.encode() == g for p, g in zip(plain, got, strict=True))


def rival(plain: list[str], period: int) -> str:
    """lantern is told the cipher and the period, and is judged on the letters alone."""
    rng, score = random.Random(4), fitness.english.quadgrams

    def is_right(text: str) -> bool:
        letters = re.sub("[^A-Z]", "", text.upper())
        hidden = keyword(1, period)(letters, rng).decode()
        if period == 1:
            return "".join(lantern_shift.crack(hidden, score)[0].plaintext) == letters
        found = lantern_vigenere.crack(
            hidden, fitness.ChiSquared(frequency.english.unigrams), key_period=period
        )
        return "".join(found[0].plaintext) == letters

    return percent(map(is_right, plain[:RIVAL_TRIALS]))


def tables() -> dict[str, str]:
    texts = [openings(count) for count in LENGTHS]
    rows = [[name, *(ours(plain, cipher) for plain in texts)] for name, cipher in KINDS.items()]
    for name, period in (("lantern, a shift", 1), ("lantern, Vigenere, key of 4", 4)):
        rows.append([name, *(rival(plain, period) for plain in texts)])
    shares, keys = [4, 6, 10, 20], []
    for period in (5, 10, 20):
        texts = [openings(period * share) for share in shares]
        keys.append([f"key of {period}", *(ours(plain, keyword(1, period)) for plain in texts)])
        keys.append(["lantern", *(rival(plain, period) for plain in texts)])
    return {
        "length": table(["letters", *map(str, LENGTHS)], rows),
        "keyword": table(["letters for each of the key", *map(str, shares)], keys),
    }
