"""The options that add to a result: spans, other ciphers and wrappings."""

import base64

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
    listed = {name: getattr(span, name) for name in ("start", "end", "shift", "confidence")}
    assert rows.to_pylist() == [None, [listed], []]


def test_a_spoiler_is_found_without_options_unless_spans_are_ruled_out():
    found = decaesar.crack(SPOILER)
    assert type(found) is decaesar.Cracked
    assert [(span.cipher, span.key, span.layers) for span in found.spans] == [("caesar", "13", ())]
    assert decaesar.crack(SPOILER, no_spans=True).text == SPOILER


def test_a_result_says_whether_it_was_decoded():
    hidden = decaesar.encode(PLAIN, 5)
    messages = [hidden, PLAIN, "xqz wvk jjpr", None]
    assert [decaesar.crack(message).decoded for message in messages[:3]] == [True, False, False]
    table = pa.table(decaesar.crack_many([*messages, "Uv"], min_confidence=0.99))
    assert table["decoded"].to_pylist() == [True, False, False, None, False]


def test_a_span_names_its_cipher():
    message = f"The note on the door said {base64.b64encode(PLAIN.encode()).decode()} and no more"
    [span] = decaesar.crack(message, all=True).spans
    assert span.layers == ("base64",)
    [[listed]] = pa.table(decaesar.crack_many([message], all=True))["spans"].to_pylist()
    assert listed == span._asdict() | {"layers": ["base64"]}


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
