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


def loss() -> float:
    """The bits that the confidences and the errors cost for each message, over all modes."""
    folder = os.environ.get("CARGO_TARGET_DIR", str(ROOT / "target/fit"))
    settings = {f"CARGO_PROFILE_RELEASE_{name}": value for name, value in QUICK_BUILD.items()}
    build = ["cargo", "build", "--release", "--quiet", "--target-dir", folder]
    subprocess.run(build, cwd=ROOT, env=os.environ | settings, check=True)
    costs = []
    for mode in modes.MODES:
        cases = modes.cases(mode, "fit")
        got = modes.results(cases, mode, f"{folder}/release/decaesar")
        for (text, hidden), (is_right, confidence) in zip(cases, got, strict=True):
            chance = max(confidence if is_right else 1 - confidence, 1e-4)
            error = 0 if is_right else WRONG * (HARM if hidden == text.encode() else 1)
            costs.append(error - math.log2(chance))
    return sum(costs) / len(costs)


def moved(source: str, name: str, sign: int) -> str:
    [found] = (match for match in FITTED.finditer(source) if match[1] == name)
    value = int(found[2]) + sign * int(found[3])
    return f"{source[: found.start(2)]}{value}{source[found.end(2) :]}"


def descend(source: str, least: float, name: str) -> tuple[str, float]:
    """`source` with the constant `name` moved for as long as that helps, and its loss."""
    for sign in (1, -1):
        start = source
        while True:
            TUNING.write_text(moved(source, name, sign))
            trial = loss()
            print(f"{name} {sign:+}: {trial:.4f}", flush=True)
            if trial > least * (1 - LEAST_GAIN):
                break
            source, least = TUNING.read_text(), trial
        if source != start:
            break
    return source, least


def main() -> None:
    best, least = TUNING.read_text(), loss()
    print(f"loss {least:.4f}", flush=True)
    try:
        for name in sys.argv[1:] or [match[1] for match in FITTED.finditer(best)]:
            best, least = descend(best, least, name)
    finally:
        TUNING.write_text(best)


if __name__ == "__main__":
    main()
