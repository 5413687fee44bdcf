"""The options that add to a result: spans, other ciphers and wrappings."""

import base64
import dataclasses

import decaesar
import pyarrow as pa
import pytest

PLAIN = "Keep the lamp under the stairs until the ferry has left the harbour"
SPOILER = "The café’s note said that gur ohgyre oheaf gur jvyy today"


@pytest.mark.parametrize("message", [SPOILER, SPOILER.encode()])
def test_a_span_slices_its_text(message):
    found = decaesar.crack(message, spans=True)
    [span] = found.spans
    inside = found.text[span.start : span.end]
    assert inside in ("the butler burns the will", b"the butler burns the will")
    rows = pa.table(decaesar.crack_many([None, message, message[:3]], spans=True))["spans"]
    assert rows.to_pylist() == [None, [span._asdict()], []]


def test_other_results_keep_their_five_fields():
    assert len(dataclasses.astuple(decaesar.crack(PLAIN, learn=True))) == 5


@pytest.mark.parametrize(("cipher", "key"), [("vigenere", "OAK"), ("xor", "0x17"), ("bytes", "7")])
def test_a_cipher_is_found_again_inside_a_wrapping(cipher, key):
    wrapped = base64.b32encode(decaesar.encode(PLAIN.encode(), cipher=cipher, key=key)).decode()
    found = decaesar.crack(wrapped, cipher="auto", unwrap=True)
    assert (found.text, found.cipher, found.key, found.layers) == (PLAIN, cipher, key, ("base32",))
    table = pa.table(decaesar.crack_many([wrapped, None], cipher=["caesar", cipher], unwrap=True))
    assert table.select(["cipher", "key", "layers"]).to_pylist() == [
        {"cipher": cipher, "key": key, "layers": ["base32"]},
        dict.fromkeys(["cipher", "key", "layers"]),
    ]


def test_keys_that_cannot_work_are_refused():
    with pytest.raises(ValueError, match="26"):
        decaesar.encode(PLAIN, cipher="affine", key="2,1")
    with pytest.raises(ValueError, match="as bytes"):
        decaesar.encode(PLAIN, cipher="xor", key=0x80)
    with pytest.raises(TypeError, match="shift"):
        decaesar.encode(PLAIN)
    with pytest.raises(TypeError, match="bool"):
        decaesar.crack(PLAIN, spans="yes")
