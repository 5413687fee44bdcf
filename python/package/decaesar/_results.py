"""What cracking one message gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, AnyStr, Generic, NamedTuple

from ._options import Settings

if TYPE_CHECKING:
    from ._native import Fields


class Span(NamedTuple):
    """A stretch that had its own key: `text[start:end]`."""

    start: int
    end: int
    shift: int
    confidence: float


@dataclass(frozen=True)
class Cracked(Generic[AnyStr]):
    """One reading of a message."""

    text: AnyStr
    """The plaintext: bytes if the message was."""
    shift: int
    """The shift that encrypted it."""
    confidence: float
    """The probability that `text` is right."""
    lang: str
    """The language that fits best."""
    alphabet: str
    """The alphabet that was shifted."""

    if TYPE_CHECKING:
        # Only the options that ask for them add these, so other results keep their five fields.
        spans: tuple[Span, ...] = ()
        cipher: str = "caesar"
        key: str = ""
        layers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Detailed(Cracked[AnyStr]):
    """A reading under the option `spans`, `cipher`, `key` or `unwrap`."""

    spans: tuple[Span, ...] = ()
    """The stretches that were decoded, if spans were asked for."""
    cipher: str = "caesar"
    """The cipher that it was under."""
    key: str = ""
    """Its key, as the option `key` takes it."""
    layers: tuple[str, ...] = ()
    """What was peeled off, from the outermost."""


def result(settings: Settings, fields: Fields[AnyStr]) -> Cracked[AnyStr]:
    usual, (spans, cipher, key, layers) = fields
    if not (settings.spans or settings.names_ciphers):
        return Cracked(*usual)
    return Detailed(*usual, tuple(Span(*span) for span in spans), cipher, key, tuple(layers))
