"""Keyword options: their types, and the cracker that they make."""

from __future__ import annotations

import numbers
import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

from ._native import Cracker

ModelSource = str | os.PathLike[str] | bytes


class CipherOptions(TypedDict, total=False):
    """What the cipher shifts. Each option is the command's flag of the same name."""

    lang: str | Sequence[str] | None
    model: ModelSource | Sequence[ModelSource] | None
    alphabet: str | None
    digits: Literal["keep", "rot5", "shift"]
    only: str | None
    case: Literal["keep", "upper"]
    cipher: str | Sequence[str] | None
    key: str | int | None


class Options(CipherOptions, total=False):
    """What the cipher shifts, and how to find the key."""

    method: Literal["model", "frequency", "top-e"]
    keys: Literal["each", "runs", "one"]
    shift: int | None
    crib: str | Sequence[str] | None
    min_confidence: float
    spans: bool
    no_spans: bool
    learn: bool
    unwrap: bool
    all: bool


class Settings(NamedTuple):
    """Options in the one form that the native half reads, hashable and picklable."""

    lang: str | None = None
    model: tuple[bytes, ...] = ()
    alphabet: str | None = None
    digits: str = "keep"
    method: str = "model"
    keys: str = "each"
    shift: int | None = None
    crib: tuple[str, ...] = ()
    only: str | None = None
    min_confidence: float = 0.0
    case: str = "keep"
    spans: bool = False
    no_spans: bool = False
    learn: bool = False
    cipher: str | None = None
    key: str | None = None
    unwrap: bool = False
    all: bool = False

    @property
    def names_ciphers(self) -> bool:
        """Whether the options ask for more than Caesar's cipher, or give a key."""
        return self.all or self.unwrap or self.cipher is not None or self.key is not None


_DEFAULTS = Settings()


def _expect(name: str, value: object, kind: type | tuple[type, ...], what: str) -> None:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise TypeError(f"{name} must be {what}, not {type(value).__name__}")


def whole_number(name: str, value: int, least: int = -(2**63)) -> int:
    """Check that the argument `name` is an integer that the native half can take."""
    _expect(name, value, numbers.Integral, "an int")
    if not least <= value < 2**63:
        raise ValueError(f"{name} must be from {least} to 2**63 - 1, not {value}")
    return int(value)


def _normalise(name: str, value: Any) -> Any:  # noqa: ANN401
    """Check the type of one option, and return its value as `Settings` holds that."""
    several = value if isinstance(value, list | tuple) else [value]
    if name == "shift":
        return whole_number(name, value)
    if name in ("spans", "no_spans", "learn", "unwrap", "all"):
        if not isinstance(value, bool):
            raise TypeError(f"{name} must be a bool, not {type(value).__name__}")
        return value
    if name == "key":
        _expect(name, value, (str, numbers.Integral), "a str or an int")
        return str(value)
    if name == "min_confidence":
        _expect(name, value, numbers.Real, "a number")
        return float(value)
    if name == "model":
        for one in several:
            _expect(name, one, (str, os.PathLike, bytes), "a path or a model file's bytes")
        return tuple(one if isinstance(one, bytes) else Path(one).read_bytes() for one in several)
    for one in several if name in ("lang", "crib", "cipher") else [value]:
        _expect(name, one, str, "a str")
    return tuple(several) if name == "crib" else ",".join(several)


def settings(options: Mapping[str, object], known: type = Options) -> Settings:
    """Check keyword `options`, whose names must be among those of `known`."""
    if not options:
        return _DEFAULTS
    for name in options:
        if name not in known.__annotations__:
            names = ", ".join(known.__annotations__)
            raise TypeError(f"unknown option {name!r}; the options are {names}")
    given = {name: _normalise(name, value) for name, value in options.items() if value is not None}
    return Settings(**given)


def by_sender(chosen: Settings, options: Mapping[str, object]) -> Settings:
    """The `chosen` settings, changed so that each row's context is its own group."""
    if options.get("keys") not in (None, "runs"):
        raise ValueError(f"groups share keys along each sender, not as keys={chosen.keys!r} does")
    return chosen._replace(keys="runs")


@lru_cache(maxsize=16)
def cracker(settings: Settings) -> Cracker:
    """Making a cracker takes far longer than cracking a sentence, so recent ones are kept."""
    return Cracker(settings)
