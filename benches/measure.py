"""Running the command on messages, and counting its hits."""

import json
import random
import subprocess
from collections.abc import Callable, Iterable
from typing import Any

from common import BINARY, LATIN, encrypt

BINS = [(0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 0.999), (0.999, 1.0)]

Solver = Callable[[list[str]], list[str]]


def letters(text: str, alphabet: str = LATIN) -> int:
    return sum(c in alphabet for c in text.lower())


def percent(hits: Iterable[bool]) -> str:
    counted = list(hits)
    return f"{100 * sum(counted) / len(counted):.2f}" if counted else "-"


def encrypt_all(plain: list[str], run: int = 1, alphabet: str = LATIN) -> list[str]:
    """With a new key every `run` messages."""
    rng = random.Random(26)
    keys = [rng.randrange(len(alphabet)) for _ in plain]
    return [encrypt(text, keys[i // run], alphabet) for i, text in enumerate(plain)]


def records(messages: list[str], *flags: str) -> list[dict[str, Any]]:
    command = [BINARY, "--split", "lines", "--format", "jsonl", "--keys", "each", *flags]
    done = subprocess.run(command, input="\n".join(messages).encode(), capture_output=True)
    done.check_returncode()
    return [json.loads(line) for line in done.stdout.splitlines()]


def ours(*flags: str) -> Solver:
    return lambda messages: [record["text"] for record in records(messages, *flags)]
