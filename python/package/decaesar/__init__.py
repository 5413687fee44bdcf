"""Crack Caesar ciphers: find each message's unknown shift, and say how sure that is.

>>> crack("Wkh ihuub ohdyhv dw qrrq").text
'The ferry leaves at noon'

Keyword options have the names of the command's flags: `lang`, `model`, `alphabet`, `digits`,
`only`, `case`, `method`, `keys`, `shift`, `crib`, `min_confidence`, `spans`, `no_spans`, `learn`,
`cipher`, `key`, `unwrap` and `all`. A wrong type raises TypeError, and a bad value ValueError.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any, AnyStr

from ._native import Table, __version__
from ._options import CipherOptions, Options, by_sender, cracker, settings, whole_number
from ._results import Cracked, Span

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Cracked", "Span", "Table", "__version__", "candidates", "crack", "crack_many", "encode"]


def crack(text: AnyStr, **options: Unpack[Options]) -> Cracked[AnyStr]:
    """Crack one message."""
    return cracker(settings(options)).crack(text)


def candidates(
    text: AnyStr, top: int | None = None, **options: Unpack[Options]
) -> list[Cracked[AnyStr]]:
    """The message under every shift, or under the `top` likeliest; the likeliest first."""
    count = sys.maxsize if top is None else whole_number("top", top, least=1)
    return cracker(settings(options)).candidates(text, count)


def encode(text: AnyStr, shift: int | None = None, **options: Unpack[CipherOptions]) -> AnyStr:
    """Move each letter `shift` places on, or back if negative; or apply `cipher` and `key`."""
    chosen = settings(options, CipherOptions)
    if chosen.names_ciphers:
        given = None if shift is None else whole_number("shift", shift)
        return cracker(chosen._replace(shift=given)).encrypt(text)
    if shift is None:
        raise TypeError("encode needs a shift, or a cipher and its key")
    # With a key given, an alphabet needs no model.
    return cracker(chosen._replace(shift=0)).encode(text, whole_number("shift", shift))


def crack_many(
    messages: object,
    *,
    groups: object = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Table:
    """Crack a list, or a pyarrow, pandas or Polars column, on every core or on `threads`.

    The result has the columns `text`, `shift`, `confidence` and `lang`, any that the options
    add, and a null row for each null. Rows are judged alone unless `keys` says otherwise, or
    `groups` names the sender of each: a row's context is then its own sender's rows.
    """
    count = None if threads is None else whole_number("threads", threads, least=1)
    if groups is None:
        return cracker(settings(options)).crack_many(_column(messages), count)
    chosen = by_sender(settings(options), options)
    return cracker(chosen).crack_many(_column(messages), count, _names(groups))


def _names(groups: Any) -> list[str | None]:  # noqa: ANN401
    """The names of `groups`, which may be numbers or other ids."""
    if isinstance(groups, str | bytes | Mapping | Set):
        raise TypeError(f"groups must be a list or a column, not {type(groups).__name__}")
    if hasattr(groups, "isna"):
        groups = [None if gap else one for one, gap in zip(groups, groups.isna(), strict=True)]
    values = groups.to_pylist() if hasattr(groups, "to_pylist") else groups
    return [None if one is None else str(one) for one in values]


def _column(messages: object) -> object:
    """`messages` as an Arrow column or an ordered iterable."""
    if isinstance(messages, str | bytes | bytearray | Mapping | Set):
        raise TypeError(f"messages must be a list or a column, not {type(messages).__name__}")
    polars = sys.modules.get("polars")
    pandas = sys.modules.get("pandas")
    if polars and isinstance(messages, polars.Series) and messages.dtype == polars.Null:
        # Polars exports this type with a buffer that Arrow's format does not allow.
        return messages.cast(polars.String)
    if polars and isinstance(messages, polars.Series) and messages.dtype == polars.Object:
        # Polars exports this type as the addresses of its objects.
        return messages.to_list()
    if pandas and isinstance(messages, pandas.DataFrame):
        raise TypeError("messages must be a column, not a DataFrame; pass one of its columns")
    if not (pandas and isinstance(messages, pandas.Series | pandas.Index)):
        return messages
    if not pandas.api.types.is_string_dtype(messages) and messages.isna().all():
        # With no text to go by, pandas calls the column one of numbers.
        return [None] * len(messages)
    # pandas exports Arrow only through pyarrow, and not at all before version 3.
    try:
        import pyarrow
    except ImportError:
        missing = messages.isna()
        return [None if gap else one for one, gap in zip(messages, missing, strict=True)]
    try:
        return pyarrow.array(messages, from_pandas=True)
    except pyarrow.ArrowInvalid as error:
        raise TypeError(f"messages must all be str or all be bytes: {error}") from error
