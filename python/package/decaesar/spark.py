"""Crack a column of a Spark data frame. Install with `pip install "decaesar[spark]"`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pyarrow
from pyspark.sql import DataFrame, functions, types

from ._options import Options, Settings, by_sender, cracker, settings

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["crack"]

_SPAN = {"start": "bigint", "end": "bigint", "shift": "int", "confidence": "double"}
_CIPHER = {"cipher": "string", "key": "string", "layers": "array<string>"}


def _added(chosen: Settings, text: str) -> dict[str, str]:
    """The names and types of the columns that cracking adds."""
    added = {"text": text, "shift": "int", "confidence": "double", "lang": "string"}
    cipher = _CIPHER if chosen.names_ciphers else {}
    if chosen.spans or (chosen.all and not chosen.no_spans):
        parts = ", ".join(f"{name}: {kind}" for name, kind in (_SPAN | cipher).items())
        added["spans"] = f"array<struct<{parts}>>"
    added |= cipher
    if chosen.min_confidence > 0:
        added["decoded"] = "boolean"
    return added


def _widened(kind: pyarrow.DataType) -> pyarrow.DataType:
    """`kind` with 64-bit offsets for all of its strings."""
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([part.with_type(_widened(part.type)) for part in kind])
    if pyarrow.types.is_list(kind):
        return pyarrow.list_(_widened(kind.value_type))
    return pyarrow.large_string() if kind == pyarrow.string() else kind


def crack(
    df: DataFrame,
    column: str,
    *,
    groups: str | None = None,
    prefix: str = "",
    **options: Unpack[Options],
) -> DataFrame:
    """`df` with `text`, `shift`, `confidence` and `lang` added for the messages in `column`.

    Options add the same columns as they do to the table of `decaesar.crack_many`.
    `prefix` goes before those names, for a frame that already has one of them. Each row is judged
    alone, with one thread for each task. A `model` is read here and travels with the job.

    `groups` names a column of senders. Their rows are then brought together, in the order that
    they had, and each row's context is its own sender's rows.
    """
    if not isinstance(df, DataFrame) or not isinstance(column, str):
        raise TypeError("crack takes a Spark DataFrame and the name of one of its columns")
    chosen = settings(options)
    # A bad option fails here, not in every task.
    cracker(chosen)
    if groups is not None:
        chosen = by_sender(chosen, options)
    elif chosen.keys != "each":
        raise ValueError("rows in Spark have no order to share keys along; keys must be 'each'")
    if chosen.learn:
        raise ValueError("each task would learn other words; pass a model from `decaesar train`")

    index = _find(df, column)
    sender = None if groups is None else _find(df, groups)
    source = df.schema[index].dataType
    if not isinstance(source, types.StringType | types.BinaryType):
        raise TypeError(f"column {column!r} must be string or binary, not {source.simpleString()}")
    kinds = _added(chosen, "binary" if isinstance(source, types.BinaryType) else "string")
    added = [prefix + name for name in kinds]
    taken = {name.lower() for name in df.columns}
    if clashes := [name for name in added if name.lower() in taken]:
        raise ValueError(f"the frame already has {', '.join(clashes)}; pass prefix='plain_', say")

    def crack_batches(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for batch in batches:
            messages = batch.column(index)
            names = None if sender is None else batch.column(sender).cast(pyarrow.string())
            start = 0
            for part in pyarrow.table(cracker(chosen).crack_many(messages, 1, names)).to_batches():
                text, *others = part.columns
                # Spark expects all its strings with offsets of one width: that of its input.
                is_large = messages.type in (pyarrow.large_string(), pyarrow.large_binary())
                others = [one.cast(_widened(one.type)) if is_large else one for one in others]
                rows = batch.slice(start, len(part))
                columns = [*rows.columns, text.cast(messages.type), *others]
                yield pyarrow.RecordBatch.from_arrays(columns, [*rows.schema.names, *kinds])
                start += len(part)

    # mapInArrow trips over names with dots in them, so the columns pass through it numbered.
    numbered = df.toDF(*(f"c{number}" for number in range(len(df.columns))))
    if sender is not None:
        ordered = numbered.withColumn("place", functions.monotonically_increasing_id())
        together = ordered.repartition(f"c{sender}").sortWithinPartitions(f"c{sender}", "place")
        numbered = together.drop("place")
    fields = [types.StructField(name, types.DataType.fromDDL(kind)) for name, kind in kinds.items()]
    schema = types.StructType([*numbered.schema.fields, *fields])
    return numbered.mapInArrow(crack_batches, schema).toDF(*df.columns, *added)


def _find(df: DataFrame, column: str) -> int:
    """The place of `column`, in any letter case if none matches exactly, as Spark has it."""
    for names, wanted in ((df.columns, column), ([c.lower() for c in df.columns], column.lower())):
        if wanted in names:
            return names.index(wanted)
    raise ValueError(f"no column {column!r}; the columns are: {', '.join(df.columns)}")
