"""These tests pin what the docs of the release (5cd2c45) show.

A test here changes only with a break that users gain from, whose upgrade step is in CHANGELOG.md.
"""

import dataclasses
import inspect
import pickle
from pathlib import Path

import decaesar
import decaesar.spark
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

PLAIN, SHIFTED = "The ferry leaves at noon", "Wkh ihuub ohdyhv dw qrrq"
MODEL = Path(__file__).resolve().parents[2] / "tests/fixtures/version-1.model"


def test_the_names():
    names = {"Cracked", "Table", "__version__", "candidates", "crack", "crack_many", "encode"}
    assert names <= set(decaesar.__all__)
    assert isinstance(decaesar.__version__, str)
    inspect.signature(decaesar.spark.crack).bind(df=None, column="a", prefix="p_", lang="en")


def test_a_result_is_a_frozen_record_of_five_fields():
    found = decaesar.crack(text=SHIFTED)
    assert found == decaesar.Cracked(PLAIN, 3, found.confidence, "en", "latin")
    assert (found.text, found.shift, found.lang, found.alphabet) == (PLAIN, 3, "en", "latin")
    assert 0.99 < found.confidence < 1
    assert found in {found}
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.shift = 4


def test_candidates_and_encode_keep_the_type_of_the_message():
    assert len(decaesar.candidates(SHIFTED)) == 26
    assert [one.text for one in decaesar.candidates(text=SHIFTED.encode(), top=1)] == [
        PLAIN.encode()
    ]
    assert decaesar.encode(text=PLAIN, shift=3) == SHIFTED
    assert decaesar.encode(b"az\xff", -1) == b"zy\xff"
    options = {"lang": "en", "model": MODEL, "alphabet": "latin", "digits": "shift"}
    assert decaesar.encode("a1 a", 1, only=r"^\S+", case="upper", **options) == "B2 A"


@pytest.mark.parametrize(
    ("options", "message", "plain"),
    [
        ({"lang": "auto"}, "pw ecpy dlwp op wl awlkl", "el tren sale de la plaza"),
        ({"lang": ["de", "en"]}, SHIFTED, PLAIN),
        ({"model": MODEL}, "wpso abllb", "vorn zakka"),
        ({"model": [str(MODEL), MODEL.read_bytes()]}, "wpso abllb", "vorn zakka"),
        ({"alphabet": "ascii94"}, "%96 76CCJ =62G6D 2E ?@@?", PLAIN),
        ({"digits": "rot5"}, "ybpxre ahzore 6452", "locker number 1907"),
        ({"only": ":(.*)"}, "Hint: wkh ihuub", "Hint: the ferry"),
        ({"case": "upper"}, SHIFTED, PLAIN.upper()),
        ({"method": "top-e"}, "xxy", "eef"),
        ({"shift": -1}, "az", "ba"),
        ({"crib": "qxvz{"}, "bigk{k9_v2g}", "qxvz{z9_k2v}"),
        ({"crib": ["river", "qxvz{"]}, "bigk{k9_v2g}", "qxvz{z9_k2v}"),
        ({"min_confidence": 0.9}, "xqz wvk jjpr", "xqz wvk jjpr"),
    ],
)
def test_each_option(options, message, plain):
    assert decaesar.crack(message, **options).text == plain


def test_a_table_has_four_typed_columns():
    result = decaesar.crack_many(messages=[SHIFTED, None, PLAIN], threads=1)
    table = pa.table(result)
    assert isinstance(result, decaesar.Table)
    assert len(result) == 3
    assert table.schema.names == ["text", "shift", "confidence", "lang"]
    assert table.schema.types == [pa.large_string(), pa.int32(), pa.float64(), pa.string()]
    assert table["shift"].to_pylist() == [3, None, 0]
    assert pa.table(decaesar.crack_many([b"a"])).schema.types[0] == pa.large_binary()
    pooled = decaesar.crack_many(pa.array([SHIFTED, SHIFTED, "the"]), keys="one")
    assert pa.table(pooled)["text"].to_pylist() == [PLAIN, PLAIN, "qeb"]


def test_the_kinds_of_error():
    with pytest.raises(TypeError):
        decaesar.crack(SHIFTED, language="en")
    with pytest.raises(ValueError):
        decaesar.crack(SHIFTED, lang="xx")


PARTLY, WRAPPED = "Café note: gur ohgyre oheaf gur jvyy", "R3N2IHV2aWliIG92emV2aA=="


def test_a_span_is_a_named_tuple_that_slices_the_text():
    assert "Span" in decaesar.__all__
    found = decaesar.crack(PARTLY, spans=True)
    [span] = found.spans
    start, end, shift, confidence = span[:4]
    assert isinstance(found, decaesar.Cracked)
    assert isinstance(span, decaesar.Span)
    assert span == decaesar.Span(start=start, end=end, shift=13, confidence=confidence, key="13")
    assert (found.text[start:end], shift) == ("the butler burns the will", 13)
    assert decaesar.crack(PARTLY.encode(), spans=True).spans[0].start == start + 1


def test_a_result_names_its_cipher_key_and_layers():
    found = decaesar.crack(WRAPPED, cipher="auto", unwrap=True)
    assert (found.text, found.cipher, found.key) == ("The ferry leaves", "affine", "25,25")
    assert (found.layers, found.spans) == (("base64",), ())
    assert decaesar.candidates(WRAPPED, 1, cipher=["xor", "atbash"], unwrap=True)[0].key == "25,25"
    assert decaesar.crack("d", key=3).text == "a"


def test_encode_takes_a_cipher_and_its_key():
    assert decaesar.encode("The ferry", cipher="vigenere", key="OAK") == "Hho tebfy"
    assert decaesar.encode(b"a", cipher="xor", key=0x80) == b"\xe1"
    with pytest.raises(ValueError):
        decaesar.encode("a", cipher="xor", key=0x80)
    with pytest.raises(TypeError):
        decaesar.encode("a")


def test_the_wider_options_add_typed_columns():
    spans = pa.table(decaesar.crack_many([PARTLY, None], spans=True, learn=True))
    assert spans.schema.names[4:] == ["spans"]
    parts = {"start": pa.int64(), "end": pa.int64(), "shift": pa.int32()}
    assert spans.schema.types[4] == pa.list_(pa.struct({**parts, "confidence": pa.float64()}))
    assert [row and row[0]["start"] for row in spans["spans"].to_pylist()] == [11, None]
    named = pa.table(decaesar.crack_many([WRAPPED], cipher="auto", unwrap=True))
    assert named.schema.types[4:] == [pa.string(), pa.string(), pa.list_(pa.string())]
    assert named.select([4, 5, 6]).to_pylist() == [
        {"cipher": "affine", "key": "25,25", "layers": ["base64"]}
    ]


SAID = ["Wkh ihuub ohdyhv", "Xrrc gur ynzc yvg", "rn"]
MEANT = ["The ferry leaves", "Keep the lamp lit", "ok"]


@pytest.mark.parametrize("column", [list, pa.array, pd.Series, pl.Series])
@pytest.mark.parametrize("senders", [[7, 8, 7], ["al", None, "al"]])
def test_an_unsure_row_leans_on_its_own_group(column, senders):
    result = decaesar.crack_many(column(SAID), groups=column(senders))
    assert pa.table(result)["text"].to_pylist() == MEANT


def test_spark_takes_a_column_of_groups():
    signature = inspect.signature(decaesar.spark.crack)
    assert signature.bind(None, "body", groups="sender").arguments["groups"] == "sender"


def test_an_unsure_row_leans_on_its_neighbours_under_runs():
    result = decaesar.crack_many([SHIFTED, SHIFTED, "rn", SHIFTED], keys="runs")
    assert pa.table(result)["text"][2].as_py() == "ok"


@pytest.mark.parametrize(
    "column",
    [
        pa.array([SHIFTED, None], pa.large_string()),
        pa.array([SHIFTED, None], pa.string_view()),
        pa.array([SHIFTED, None]).dictionary_encode(),
        pa.array(["", SHIFTED, None])[1:],
        pa.chunked_array([[SHIFTED], [None]], pa.string()),
        pd.Series([SHIFTED, None]),
        pl.Series([SHIFTED, None]),
    ],
)
def test_each_kind_of_column_keeps_its_nulls(column):
    assert pa.table(decaesar.crack_many(column))["text"].to_pylist() == [PLAIN, None]


def test_a_binary_column_keeps_every_byte():
    result = decaesar.crack_many(pa.array([SHIFTED.encode() + b" \xff"]))
    assert pa.table(result)["text"].to_pylist() == [PLAIN.encode() + b" \xff"]


def test_a_column_of_nulls_may_have_any_type():
    result = decaesar.crack_many(pa.array([None], pa.int64()))
    assert pa.table(result)["text"].to_pylist() == [None]


def test_a_table_can_be_pickled_and_read_by_polars():
    result = pickle.loads(pickle.dumps(decaesar.crack_many([SHIFTED])))
    assert pl.DataFrame(result).select("text", "shift", "lang").rows() == [(PLAIN, 3, "en")]


@pytest.mark.parametrize(
    ("options", "hidden"),
    [
        ({"cipher": "rot13"}, "Gur sreel"),
        ({"cipher": "vigenere-chars", "key": "OAK"}, "Hho fofri"),
        ({"cipher": "autokey", "key": "OAK"}, "Hho ylvwc"),
        ({"cipher": "repeating-xor", "key": "0x0102"}, 'Ujd"ggspx'),
        ({"cipher": "substitution", "key": "ZEBRAS"}, "Qda saoox"),
        ({"cipher": "railfence", "key": 3}, "Tfyh erer"),
    ],
)
def test_a_cipher_encodes_and_decodes_with_its_key(options, hidden):
    assert decaesar.encode("The ferry", **options) == hidden
    assert decaesar.crack(hidden, **options).text == "The ferry"


def test_a_result_names_a_layer_of_numbers():
    found = decaesar.crack(" ".join(str(byte) for byte in SHIFTED.encode()), unwrap=True)
    assert (found.text, found.cipher, found.key) == (PLAIN, "caesar", "3")
    assert found.layers == ("decimal",)


@pytest.mark.parametrize("options", [{"shift": "3"}, {"spans": "yes"}, {"lang": 7}])
def test_an_option_of_the_wrong_type_is_a_type_error(options):
    with pytest.raises(TypeError):
        decaesar.crack(SHIFTED, **options)
