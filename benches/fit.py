"""Fit the constants of src/tuning.rs that are marked for it: `benches/rebuild fit [NAME...]`.

Each in turn is moved by steps for as long as that lowers the loss, with a build for each trial.
"""

import math
import os
import re
import subprocess
import sys

import modes
from common import ROOT

TUNING = ROOT / "src/tuning.rs"
FITTED = re.compile(r"const (\w+): \w+ = (-?\d+).*; // fitted, by (\d+)")
# A wrong answer costs this many bits, on top of the cost of its confidence.
WRONG = 4
# Harm to plain text counts this many times, since most text that is searched is plain.
HARM = 10
# A step must lower the loss by this share. Less is within the sample's noise.
LEAST_GAIN = 0.003
QUICK_BUILD = {"LTO": "off", "CODEGEN_UNITS": "64", "INCREMENTAL": "true"}


def subject(source: str, name: str) -> tuple[str, ...]:
    """The modes that the constant `name` is fitted on, by the module that it stands in."""
    module = re.findall(r"pub mod (\w+)", source[: source.index(f"const {name}:")])[-1]
    wide = [mode for mode in modes.MODES if mode.startswith("-")]
    own = tuple(mode for mode in wide if ("--spans" in mode) == (module == "spans"))
    return ("no flags",) if module == "doubt" else own


def loss(fitted: tuple[str, ...]) -> float:
    """The bits that the confidences and the errors of these modes cost for each message."""
    folder = os.environ.get("CARGO_TARGET_DIR", str(ROOT / "target/fit"))
    settings = {f"CARGO_PROFILE_RELEASE_{name}": value for name, value in QUICK_BUILD.items()}
    build = ["cargo", "build", "--release", "--quiet", "--target-dir", folder]
    subprocess.run(build, cwd=ROOT, env=os.environ | settings, check=True)
    costs = []
    for mode in fitted:
        binary, cases = f"{folder}/release/decaesar", modes.cases(mode, "fit")
        got = modes.results(cases, mode, binary)
        for (text, hidden), (is_right, confidence) in zip(cases, got, strict=True):
            chance = max(confidence if is_right else 1 - confidence, 1e-4)
            error = 0 if is_right else WRONG * (HARM if hidden == text.encode() else 1)
            costs.append(error - math.log2(chance))
        if "--cipher" in mode:
            data = modes.results(modes.data(1), mode, binary)
            costs += [0 if result.is_right else WRONG * HARM for result in data]
    return sum(costs) / len(costs)


def moved(source: str, name: str, sign: int) -> str:
    [found] = (match for match in FITTED.finditer(source) if match[1] == name)
    value = int(found[2]) + sign * int(found[3])
    return f"{source[: found.start(2)]}{value}{source[found.end(2) :]}"


def descend(source: str, name: str, losses: dict[tuple[str, ...], float]) -> str:
    """`source` with the constant `name` moved for as long as that lowers its one of `losses`."""
    fitted = subject(source, name)
    if fitted not in losses:
        TUNING.write_text(source)
        losses[fitted] = loss(fitted)
        print(f"loss {losses[fitted]:.4f}", flush=True)
    for sign in (1, -1):
        start = source
        while True:
            TUNING.write_text(moved(source, name, sign))
            trial = loss(fitted)
            print(f"{name} {sign:+}: {trial:.4f}", flush=True)
            if trial > losses[fitted] * (1 - LEAST_GAIN):
                break
            source = TUNING.read_text()
            losses.clear()
            losses[fitted] = trial
        if source != start:
            break
    return source


def main() -> None:
    best = TUNING.read_text()
    losses: dict[tuple[str, ...], float] = {}
    try:
        for name in sys.argv[1:] or [match[1] for match in FITTED.finditer(best)]:
            best = descend(best, name, losses)
    finally:
        TUNING.write_text(best)


if __name__ == "__main__":
    main()
