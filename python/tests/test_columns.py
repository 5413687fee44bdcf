"""Lists and data frame columns."""

import multiprocessing
import pickle
import sys
import threading
import tracemalloc

import decaesar
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

NULL = dict.fromkeys(["text", "shift", "confidence", "lang"])


def rows(messages, **options):
    table = pa.table(decaesar.crack_many(messages, **options))
    table.validate(full=True)
    return table.to_pylist()


def chunked(items):
    return pa.chunked_array([items[:3], [], items[3:7], items[7:]], pa.string())


@pytest.mark.parametrize(
    "column",
    [
        list,
        tuple,
        iter,
        chunked,
        pl.Series,
        pd.Series,
        lambda items: pa.array(items, pa.large_string()),
        lambda items: pa.array(items, pa.string_view()),
        lambda items: pa.array(items).dictionary_encode(),
        lambda items: pa.array(items).dictionary_encode(null_encoding="encode"),
        lambda items: pa.array(["x", None, "y", *items, "z"])[3:-1],
        lambda items: pa.array(["x", *items]).dictionary_encode()[1:],
        lambda items: pl.Series(items, dtype=pl.Categorical),
        lambda items: pd.Series(items, dtype=object),
        lambda items: pd.Series(items, dtype="category"),
    ],
)
def test_every_kind_of_column_gives_the_commands_results(column, messages, by_command):
    expected = by_command(messages[:40], "--keys", "each")
    got = rows(column([*messages[:5], None, *messages[5:40]]))
    assert got == [*expected[:5], NULL, *expected[5:]]


@pytest.mark.parametrize("keys", ["each", "runs", "one"])
@pytest.mark.parametrize("threads", [1, 3])
def test_keys_mean_what_the_flag_means(keys, threads, messages, by_command):
    assert rows(messages, keys=keys, threads=threads) == by_command(messages, "--keys", keys)


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.binary_view(), None])
def test_binary_stays_binary(kind):
    items = [b"Gur pns\xe9 bcraf ng avar", None]
    got = rows(pa.array(items, kind) if kind else items)
    assert [row["text"] for row in got] == [b"The caf\xe9 opens at nine", None]


def test_bad_bytes_in_a_string_column_are_replaced():
    column = pa.array([b"Gur pns\xe9 bcraf", b"ng avar"]).view(pa.string())
    assert [row["text"] for row in rows(column)] == ["The caf\ufffd opens", "at nine"]


def test_a_polars_column_of_objects_is_read_by_its_objects():
    column = pl.Series(["Wkh ihuub ohdyhv", None], dtype=pl.Object)
    assert rows(column) == rows(["Wkh ihuub ohdyhv", None])
    with pytest.raises(TypeError):
        decaesar.crack_many(pl.Series([object()], dtype=pl.Object))


def test_empty_and_all_null_columns():
    assert rows([]) == rows(pa.chunked_array([], pa.string())) == []
    assert rows(pl.Series([])) == rows(pd.Series([], dtype=float)) == []
    for column in (
        [None],
        pa.array([None]),
        pa.chunked_array([[None]]),
        pa.array([None], pa.string()).dictionary_encode(),
        pa.array([None], pa.int64()),
        pl.Series([None]),
        pl.Series([None], dtype=pl.Int64),
        pd.Series([float("nan")]),
        pd.Series([float("nan")], dtype=object),
        pd.Series([float("nan")], dtype="category"),
        pd.Series([pd.NA]),
    ):
        assert rows(column) == [NULL], column


@pytest.mark.parametrize("column", [[], ["Wkh ihuub", None], [b"Wkh ihuub \xff"]])
def test_a_table_pickles(column):
    table = decaesar.crack_many(column)
    copy = pickle.loads(pickle.dumps(table))
    assert isinstance(copy, decaesar.Table)
    assert pa.table(copy).equals(pa.table(table))


def test_a_stream_is_read_once():
    class Released:
        capsule = pa.chunked_array([["a"]]).__arrow_c_stream__()

        def __arrow_c_stream__(self):
            return self.capsule

    assert len(decaesar.crack_many(Released())) == 1
    with pytest.raises(ValueError, match="already released"):
        decaesar.crack_many(Released())


def test_the_result_can_be_read_twice_and_by_polars(messages):
    result = decaesar.crack_many(messages)
    assert len(result) == len(messages)
    assert pl.DataFrame(result).to_dicts() == pa.table(result).to_pylist()


@pytest.mark.parametrize(
    "column",
    [
        "one string",
        5,
        {"a"},
        [1],
        ["a", b"b"],
        pa.array([1]),
        pa.table({"a": ["b"]}),
        pl.Series([1.5]),
        pl.Series([1], dtype=pl.Int128),
        pd.Series([1, "a"]),
        pd.DataFrame({"a": ["b"]}),
    ],
)
def test_what_is_no_column_of_text_is_a_type_error(column):
    with pytest.raises(TypeError):
        decaesar.crack_many(column)


def test_no_python_object_is_made_for_a_row(messages):
    column = pa.array(messages)
    tracemalloc.start()
    result = decaesar.crack_many(column)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(result)


def test_other_threads_run_meanwhile(messages):
    column, order, go = pa.array(messages * 40), [], threading.Event()
    other = threading.Thread(target=lambda: (go.wait(), order.append("other")))
    other.start()
    # With switching off, the other thread runs only where this one gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        decaesar.crack_many(column, threads=1)
        order.append("cracked")
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert order == ["other", "cracked"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_use_all_cores(messages):
    decaesar.crack_many(messages)
    child = multiprocessing.get_context("fork").Process(target=decaesar.crack_many, args=[messages])
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


@pytest.mark.parametrize("column", [list, pa.array, pd.Series, pl.Series])
def test_rows_lean_on_their_own_group(column):
    said = ["rn", "Xrrc gur ynzc yvg", "Wkh ihuub ohdyhv", "bx", "Wkh ihuub ohdyhv"]
    result = decaesar.crack_many(said, groups=column([7, 8, 7, 8, None]))
    assert pa.table(result)["shift"].to_pylist() == [3, 13, 3, 13, 3]
    with pytest.raises(ValueError, match="1 groups for 5"):
        decaesar.crack_many(said, groups=column([7]))
