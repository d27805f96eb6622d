import pytest

from costs.common.errors import UniselError
from costs.common.text_files import decode, decode_pieces


@pytest.mark.parametrize("named", [None, "cp1252", "utf-16"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_decides_even_if_it_comes_byte_by_byte(encoding, named):
    data = "\ufeffCafé 😀\r\nnext\rlast".encode(encoding)
    single_bytes = [data[i : i + 1] for i in range(len(data))]
    assert decode(data, "it", named) == "Café 😀\nnext\nlast"
    assert "".join(decode_pieces(single_bytes, "it", named)) == "Café 😀\nnext\nlast"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp437", "mac_roman", "utf-16-le"])
@pytest.mark.parametrize("text", ["", "é", "Café"])
def test_text_without_a_mark_is_in_the_named_encoding(encoding, text):
    assert decode(text.encode(encoding), "it", encoding) == text


@pytest.mark.parametrize(
    ("data", "named", "cause"),
    [
        (b"one\ntwo\n\xe9", None, r"not UTF-8 text \(line 3\)"),
        (b"\xef\xbb\xbf\n\n\xe9 ", None, "line 3"),
        ("Hello".encode("utf-16")[:-1], None, "not utf-16le text"),
        ("Hello".encode("utf-16-le"), None, "zero bytes"),
        (b"Hello", "klingon", "no encoding"),
        (b"Hello", "hex", "no encoding"),
    ],
)
def test_what_cannot_be_decoded_is_explained(data, named, cause):
    with pytest.raises(UniselError, match=cause):
        decode(data, "it", named)
