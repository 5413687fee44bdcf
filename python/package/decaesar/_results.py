"""What cracking one message gives back. The native half builds these by position."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import AnyStr, Generic, NamedTuple


class Span(NamedTuple):
    """A stretch that had its own key: `text[start:end]`."""

    start: int
    end: int
    shift: int
    """The shift that encrypted the stretch."""
    confidence: float
    """The probability that the stretch's key and both its edges are right."""
    cipher: str = "caesar"
    """The cipher that the stretch was under."""
    key: str = ""
    """The cipher's key, as the option `key` takes it."""
    layers: tuple[str, ...] = ()
    """The layers that were peeled off the stretch, from the outermost."""


@dataclass(frozen=True)
class Cracked(Generic[AnyStr]):
    """One reading of a message."""

    text: AnyStr
    """The plaintext, or the message as it came if it was not `decoded`."""
    shift: int
    """The shift that encrypted the message, or its longest span."""
    confidence: float
    """The probability that `text` is right. It is 0 for a message that no key explains."""
    lang: str
    """The language that fits best."""
    alphabet: str
    """The alphabet that was shifted."""
    decoded: bool = True
    """Whether a key has changed the message. Plain text and unexplained text are not decoded."""
    spans: tuple[Span, ...] = ()
    """The stretches that were decoded, if only part of the message was, or under `spans=True`."""
    cipher: str = "caesar"
    """The cipher that the message was under."""
    key: str = field(default="", compare=False)
    """The cipher's key, as the option `key` takes it. Results are equal however that is written."""
    layers: tuple[str, ...] = ()
    """The layers that were peeled off, from the outermost."""
