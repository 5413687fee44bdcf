"""Rebuild the tables and the chart of docs/performance.md: `benches/rebuild performance`."""

import gzip
import json
import os
import random
import shlex
import shutil
import string
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import texts
from chart import bar_chart
from common import (
    BINARY,
    LATIN,
    MIB,
    ROOT,
    RU33,
    build,
    caesar,
    encrypt,
    hardware,
    memory_folder,
    rewrite,
    sentence_openings,
    table,
)

OURS = shlex.quote(BINARY)
TR = "tr A-Za-z N-ZA-Mn-za-m"
SIZE = 240 * MIB
TILE = 8 * MIB
ROUNDS = 5
REPEATED_SHAPES = ["chat", "logs", "a tenth Base64", "only Base64", "single words"]
ASCII94 = "".join(map(chr, range(33, 127)))


class Timing(NamedTuple):
    seconds: float
    cores: float


def race(commands: list[str], output: Path, rounds: int = ROUNDS) -> list[Timing]:
    """Each command's best time over interleaved rounds, writing to a new file."""
    best = [Timing(float("inf"), 0)] * len(commands)
    for _ in range(rounds):
        for i, command in enumerate(commands):
            output.unlink(missing_ok=True)
            before, start = os.times(), time.perf_counter()
            subprocess.run(f"{command} > {output}", shell=True, check=True)
            seconds, after = time.perf_counter() - start, os.times()
            busy = sum(after[2:4]) - sum(before[2:4])
            best[i] = min(best[i], Timing(seconds, busy / seconds))
    output.unlink()
    return best


def real(kind: str) -> list[str]:
    """A tile's worth of real lines, drawn at random."""
    pool = [said for _, said in texts.chat()] if kind == "chat" else texts.logs()
    return random.Random(3).choices(pool, k=TILE * len(pool) // sum(map(len, pool)))


def tile(shape: str) -> bytes:
    """Real lines, or one of the shapes of `decaesar bench`. Each has its own key."""
    if shape in ("chat", "logs"):
        return lines(shifted(real(shape)))
    command = ["cargo", "run", "--quiet", "--example", "shape", shape]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def prose(language: str = "en", alphabet: str = LATIN) -> list[str]:
    """Sentences in which one word of fifty is mistyped, each under its own key."""
    rng, letters = random.Random(1), RU33 if language == "ru" else string.ascii_lowercase

    def typed(word: str) -> str:
        if rng.random() >= 0.02:
            return word
        at = rng.randrange(len(word))
        return word[:at] + rng.choice(letters) + word[at + 1 :]

    def hidden(text: str, shift: int) -> str:
        if alphabet != ASCII94:
            return encrypt(text, shift, alphabet)
        return text.translate(str.maketrans(alphabet, alphabet[shift:] + alphabet[:shift]))

    made = (" ".join(map(typed, text.split())) for text in sentence_openings(language, rng, TILE))
    return [hidden(text, rng.randrange(len(alphabet))) for text in made]


def lines(rows: Iterable[str]) -> bytes:
    return "".join(f"{text}\n" for text in rows).encode()


def fill(path: Path, piece: bytes, size: int) -> Path:
    with path.open("wb") as file:
        for _ in range(max(1, round(size / len(piece)))):
            file.write(piece)
    return path


def shifted(rows: Iterable[str]) -> list[str]:
    """Each row under its own key."""
    rng = random.Random(4)
    return [encrypt(row, rng.randrange(26), LATIN) for row in rows]


class Ratios(NamedTuple):
    """Our time and tr's time over cat's, and our rate."""

    ours: float
    tr: float
    megabytes_a_second: float


def beside_cat(folder: Path, content: bytes, flags: str = "", name: str = "in") -> Ratios:
    path = folder / name
    path.write_bytes(content)
    commands = [f"cat {path}", f"{TR} < {path}", f"{OURS} {flags} --quiet {path}"]
    cat, tr, ours = (timing.seconds for timing in race(commands, folder / "out"))
    path.unlink()
    return Ratios(ours / cat, tr / cat, len(content) / ours / 1e6)


def real_kinds(folder: Path, sentences: list[str], code: list[str]) -> dict[str, Ratios]:
    hidden = shifted(sentences)
    pages = (" ".join(sentences[at : at + 40]) for at in range(0, len(sentences), 40))
    records = (json.dumps({"id": i, "body": text}) for i, text in enumerate(hidden))
    cells = ('{},"{}"'.format(i, text.replace('"', '""')) for i, text in enumerate(hidden))
    return {
        "shifted prose": beside_cat(folder, lines(hidden)),
        "plain prose": beside_cat(folder, lines(sentences)),
        "shifted code": beside_cat(folder, lines(shifted(code))),
        "plain code": beside_cat(folder, lines(code)),
        "a judge's blocks": beside_cat(folder, lines(f"START\n{text}\nEND" for text in hidden)),
        "4 KB messages": beside_cat(folder, lines(shifted(pages))),
        "JSON Lines": beside_cat(folder, lines(records), name="in.jsonl"),
        "CSV": beside_cat(folder, lines(["id,body", *cells]), name="in.csv"),
    }


def flagged(folder: Path, sentences: list[str]) -> dict[str, Ratios]:
    content = lines(shifted(sentences))
    every = ["--method frequency", "--keys one", "--keys each", "--crib river", "--lang auto"]
    every += ["--format jsonl", "--spans", "--learn", "--cipher auto", "--only ' (.*)'", "survey"]
    return {flags: beside_cat(folder, content, flags) for flags in every}


def under_all(folder: Path, sentences: list[str], code: list[str]) -> dict[str, Ratios]:
    kinds = {"shifted prose": shifted(sentences), "plain prose": sentences, "plain code": code}
    return {name: beside_cat(folder, lines(rows), "--all") for name, rows in kinds.items()}


def repeated(folder: Path) -> dict[str, Ratios]:
    """The kinds of which there is no large real text. A tile of each is repeated."""
    times = SIZE // TILE // 4
    rows = {shape: beside_cat(folder, tile(shape) * times) for shape in REPEATED_SHAPES}
    rows["French"] = beside_cat(folder, lines(prose("fr")) * times)
    rows["Polish"] = beside_cat(folder, lines(prose("pl")) * times)
    rows["Russian"] = beside_cat(folder, lines(prose("ru", RU33)) * times)
    symbols = lines(prose("en", ASCII94)) * times
    rows["--alphabet ascii94"] = beside_cat(folder, symbols, "--alphabet ascii94")
    return rows


def ways(folder: Path, sentences: list[str]) -> str:
    path = folder / "in"
    out = folder / "out"
    path.write_bytes(lines(shifted(sentences)))
    flags = ["", "--threads 1", "--kernel table", "--no-mmap"]
    commands = [f"{OURS} {flag} {path}" for flag in flags]
    timings = race([*commands, f"cat {path} | {OURS}", f"cat {path} | {TR}"], out)
    ours, single, plain, read, piped, piped_tr = (timing.seconds for timing in timings)
    [bsd] = race([f"{caesar()} 13 < {path}"], out, rounds=1)
    fill(path, tile("blocks")[:50_000].rpartition(b"START\n")[0], 1)
    small_cat, small = race([f"cat {path}", f"{OURS} {path}"], out, rounds=200)
    rows = {
        "one thread's time over that of all": single / ours,
        "`--kernel table` time over the default's": plain / ours,
        "`--no-mmap` time over mapped time": read / ours,
        "`tr`'s time over ours, both on a pipe": piped_tr / piped,
        "a 50 KB judge file, time over `cat`'s": small.seconds / small_cat.seconds,
        "the time of bsdgames' `caesar`, told the key, over ours": bsd.seconds / ours,
    }
    return table(["", "ratio"], ([name, f"{ratio:.2f}"] for name, ratio in rows.items()))


def awkward(folder: Path) -> str:
    rng = random.Random(2)
    words = ("".join(rng.choices(LATIN + " " * 5, k=72)) for _ in range(MIB // 73))
    tiles = {
        "two-letter lines": lines("".join(rng.choices(LATIN, k=2)) for _ in range(MIB // 3)),
        "random letters": lines(words),
        "only newlines": b"\n" * MIB,
    }

    def measure(name: str, paths: list[Path], sizes: list[int]) -> list[str]:
        small, large = race([f"{OURS} --quiet {path}" for path in paths], folder / "out", rounds=3)
        rate, growth = sizes[1] / large.seconds / 1e6, large.seconds / small.seconds
        return [name, f"{rate:.0f}", f"{growth:.1f}", f"{large.cores:.1f}"]

    rows = []
    for name, piece in tiles.items():
        paths = [fill(folder / str(times), piece, times * 4 * MIB) for times in (1, 10)]
        rows.append(measure(name, paths, [path.stat().st_size for path in paths]))
    return table(["input", "MB/s", "time for ten times as much", "cores busy"], rows)


def wide(folder: Path) -> str:
    rng, out = random.Random(5), folder / "out"
    scrambled = str.maketrans(LATIN, "".join(rng.sample(LATIN, 26)))
    tiles = {
        "plain logs": lines(real("logs")),
        "hashes": lines(rng.randbytes(16).hex() for _ in range(MIB // 33)),
        "random letters, 40 to a line": lines(
            "".join(rng.choices(LATIN, k=40)) for _ in range(MIB // 410)
        ),
        "random words of letters": lines(
            "".join(rng.choices(LATIN + " " * 5, k=40)) for _ in range(MIB // 410)
        ),
        "substitutions of 50 letters": lines(
            "".join(c for c in line.lower() if c in LATIN)[:50].translate(scrambled)
            for line in prose()[:200]
        ),
        "random bytes, 8 to a line": b"".join(
            bytes(rng.choices(range(33, 127), k=8)) + b"\n" for _ in range(MIB // 360)
        ),
    }
    [cat] = race([f"cat {fill(folder / 'in', tile('sentences'), SIZE)}"], out)
    rows = []
    for name, piece in tiles.items():
        path = fill(folder / "in", piece, len(piece))
        [ours] = race([f"{OURS} --all --quiet {path}"], out, rounds=2)
        over = ours.seconds / len(piece) / (cat.seconds / SIZE)
        rows.append([name, f"{over:,.0f}", f"{len(piece) / ours.seconds / 1e6:.3g}"])
    return table(["input", "time over `cat`'s", "MB/s"], rows)


def locked_share(path: Path) -> float:
    command = [BINARY, "--stats", "--threads", "1", str(path)]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return float(done.stderr.split(b"locked")[1].split()[2].rstrip(b"%")) / 100


def cores(folder: Path) -> dict[str, str]:
    text, out = tile("sentences"), folder / "out"
    large, plain, packed = fill(folder / "in", text, SIZE), folder / "plain", folder / "packed"
    for number in range(20_000):
        piece = text[number * 400 :][:2000]
        for tree, name, content in ((plain, "txt", piece), (packed, "gz", gzip.compress(piece))):
            (tree / f"{number // 200}").mkdir(parents=True, exist_ok=True)
            (tree / f"{number // 200}/{number}.{name}").write_bytes(content)
    rows = []
    for name, path in {"a large file": large, "small files": plain, "gzip files": packed}.items():
        share = min(locked_share(path) for _ in range(ROUNDS))
        gains = (f"{1 / (share + (1 - share) / count):.0f}" for count in (16, 64))
        rows.append([name, f"{share:.1%}", *gains])
    locks = table(["input", "under locks", "speed-up on 16 cores", "on 64"], rows)

    copy, some = folder / "copy", fill(folder / "in", text, SIZE // 8)
    pairs = {
        "small files, time over `find \\| xargs cat`'s": (
            f"{OURS} {plain}",
            f"find {plain} -type f | xargs cat",
        ),
        "`--out-dir`, time over `cp -r`'s, each then removed": (
            f"{OURS} {plain} --out-dir {copy}; rm -r {copy}",
            f"cp -r {plain} {copy}; rm -r {copy}",
        ),
    }
    for flags in (f"-o {copy}.gz", f"-o {copy}.zst", "--learn"):
        name = f"`{flags.replace(str(copy), 'x')}`, one thread's time over that of all"
        pairs[name] = (f"{OURS} --threads 1 {flags} {some}", f"{OURS} {flags} {some}")
    rows = []
    for name, commands in pairs.items():
        first, second = race(list(commands), out, rounds=3)
        rows.append([name, f"{first.seconds / second.seconds:.2f}"])
    for tree in (plain, packed):
        shutil.rmtree(tree)
    return {"locks": locks, "cores": table(["", "ratio"], rows)}


def as_code(name: str) -> str:
    """`name`, with the flags that it opens with marked as code."""
    flags, comma, rest = name.partition(",")
    return f"`{flags}`{comma}{rest}" if name.startswith("--") else name


def main() -> None:
    build()
    sentences = texts.long_prose()
    code = texts.long_code()
    with memory_folder() as name:
        folder = Path(name)
        ratios = {
            "kinds": real_kinds(folder, sentences, code),
            "flags": flagged(folder, sentences),
            "all": under_all(folder, sentences, code),
            "repeated": repeated(folder),
        }
        sections = {"ways": ways(folder, sentences), "awkward": awkward(folder)}
        sections |= {"wide": wide(folder), "hardware": f"Hardware: {hardware()}."}
        sections |= cores(folder)
    for section, figures in ratios.items():
        rows = (
            [as_code(name), f"{ours:.2f}", f"{tr:.2f}", f"{rate:.0f}"]
            for name, (ours, tr, rate) in figures.items()
        )
        sections[section] = table(["", "decaesar", "`tr`, key known", "MB/s"], rows)
    rewrite("performance.md", sections)
    kinds = ratios["kinds"]
    series = {
        "decaesar": [row.ours for row in kinds.values()],
        "tr": [row.tr for row in kinds.values()],
    }
    title = "Time over cat's on real text; tr is told the key (shorter is better)"
    (ROOT / "docs/performance.svg").write_text(bar_chart(title, list(kinds), series), "utf-8")


if __name__ == "__main__":
    main()
