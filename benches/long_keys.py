"""The table of long keys in docs/ciphers.md, each beside the best peer that pip installs."""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import resources
from pathlib import Path

from ciphers import Cipher, by_letter, keyword, openings
from common import BINARY, LATIN, table
from lantern import fitness
from lantern.analysis import frequency
from lantern.modules import vigenere
from measure import percent
from subbreaker.breaker import Breaker

TRIALS = 200
PEER_TRIALS = 30

Peer = Callable[[bytes], str]


def repeating_xor(text: str, rng: random.Random) -> bytes:
    key = rng.randbytes(rng.randint(2, len(text) // 10))
    return bytes(byte ^ key[i % len(key)] for i, byte in enumerate(text.encode())).hex().encode()


def autokey(text: str, rng: random.Random) -> bytes:
    stream = rng.choices(range(26), k=rng.randint(3, 10))
    stream += [LATIN.index(c) for c in text.lower() if c in LATIN]
    return by_letter(text, lambda x, i: x + stream[i])


def at_every_character(text: str, rng: random.Random) -> bytes:
    key = rng.choices(range(26), k=rng.randint(3, 10))
    shifts = [key[i % len(key)] for i, c in enumerate(text) if c.isalpha()]
    return by_letter(text, lambda x, i: x + shifts[i])


def substitution(text: str, rng: random.Random) -> bytes:
    key = rng.sample(range(26), 26)
    return by_letter(text, lambda x, _: key[x])


def rail_fence(text: str, rng: random.Random) -> bytes:
    cycle = 2 * rng.randint(2, 8) - 2
    order = sorted(range(len(text)), key=lambda i: min(i % cycle, -i % cycle))
    return "".join(text[i] for i in order).encode()


def xortool(hidden: bytes) -> str:
    """Told that the space is the commonest byte. Its first plaintext counts."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("xortool")), "-x", "-c", "20", "-m", "40"]
        subprocess.run(command, input=hidden, cwd=folder, capture_output=True, check=False)
        found = sorted(Path(folder).glob("xortool_out/*.out"))
        return found[0].read_text("latin-1") if found else ""


def lantern(hidden: bytes) -> str:
    """Told the period."""
    letters = re.sub("[^A-Z]", "", hidden.decode().upper())
    score = fitness.ChiSquared(frequency.english.unigrams)
    return "".join(vigenere.crack(letters, score, key_period=30)[0].plaintext)


def subbreaker() -> Peer:
    with (resources.files("subbreaker") / "quadgram/EN.json").open() as file:
        breaker = Breaker(file)
    return lambda hidden: str(breaker.break_cipher(hidden.decode()).plaintext)


def row(plain: list[str], cipher: Cipher, peer: tuple[str, Peer] | None) -> list[str]:
    rng = random.Random(4)
    hidden = [cipher(text, rng) for text in plain]
    flags = "--split lines --keys each --cipher auto --unwrap --format jsonl --threads 1 -q"
    start = time.perf_counter()
    out = subprocess.check_output([BINARY, *flags.split()], input=b"\n".join(hidden))
    each = 1000 * (time.perf_counter() - start) / len(plain)
    found = list(zip(plain, map(json.loads, out.splitlines()), strict=True))
    right = percent(text == got["text"] for text, got in found)
    misled = percent(text != got["text"] and got["confidence"] >= 0.9 for text, got in found)
    if peer is None:
        return [right, misled, f"{each:.1f}", "", "", ""]

    def letters(text: str) -> str:
        return re.sub("[^a-z]", "", text.lower())

    start = time.perf_counter()
    answers = [letters(peer[1](text)) for text in hidden[:PEER_TRIALS]]
    theirs = 1000 * (time.perf_counter() - start) / PEER_TRIALS
    share = percent(letters(text) == got for text, got in zip(plain, answers, strict=False))
    return [right, misled, f"{each:.1f}", peer[0], share, f"{theirs:.0f}"]


def tables() -> dict[str, str]:
    breaker = ("subbreaker", subbreaker())
    kinds: list[tuple[str, int, Cipher, tuple[str, Peer] | None]] = [
        ("`repeating-xor`, in hex", 120, repeating_xor, ("xortool", xortool)),
        ("`vigenere`, key of 30", 300, keyword(1, 30), ("lantern", lantern)),
        ("`vigenere-chars`", 100, at_every_character, None),
        ("`autokey`", 100, autokey, None),
        ("`substitution`", 100, substitution, breaker),
        ("`substitution`", 250, substitution, breaker),
        ("`railfence`", 40, rail_fence, None),
    ]
    rows = [
        [name, str(count), *row(openings(count)[:TRIALS], cipher, peer)]
        for name, count, cipher, peer in kinds
    ]
    header = ["cipher", "letters", "right", "sure and wrong", "ms", "peer", "right", "ms"]
    return {"long": table(header, rows)}
