import pytest
from hypothesis import given
from hypothesis import strategies as st

from voices.language.documents.plain import BlockFinder, from_plain_text

LONG = "This line is far too long to have been wrapped by anyone. " * 3 + "It goes on."


def outline(text):
    blocks = from_plain_text(text).blocks
    return " ".join(f"{b.kind.name[0]}{b.level or ''}:{text[b.start :].split()[0]}" for b in blocks)


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("One ends.\nTwo is wrapped.\n \nThree.", "P:One P:Three."),
        ("One.\r\n\r\nTwo.\fThree.", "P:One. P:Two. P:Three."),
        ("  One is\nwrapped.\n  Two.", "P:One P:Two."),
        ("  All of this.\n  Is indented.", "P:All"),
        (f"{LONG}\nYes.\nNo.", "P:This P:Yes. P:No."),
        ("The Door\n\nIt shut.\n\nHe said:\n\nNo.", "H7:The P:It P:He P:No."),
        ("CHAPTER IV.\nThe Door\n\nIt shut.", "H2:CHAPTER H7:The P:It"),
        ("It shut.\nChapter Twenty-One: Out\nIt opened.", "P:It H2:Chapter P:It"),
        ("Part One\n\n1\n\nText.\n\nГлава 2\n\nText.", "H1:Part H2:1 P:Text. H2:Глава P:Text."),
        ("It is told in\nChapter 3\nof the book.", "P:It"),
        (
            "Part ways.\n\nBook Club met.\n\nChapter 3 is dull.",
            "P:Part P:Book P:Chapter",
        ),
        ("Title\n=====\nText.\n### Small\nText.", "H1:Title P:Text. H3:### P:Text."),
        ("One.\n\n* * *\n\nTwo.\n---\nThree.", "P:One. P:* S:Two. S:Three."),
        ("- milk\n\n- tea\n\n", "P:- P:-"),
    ],
)
def test_blocks_are_found(text, blocks):
    assert outline(text) == blocks


@given(
    st.lists(st.sampled_from([*"\n\n\n  .\r", "Chapter 1", "Tea", "***", "# ", LONG])), st.data()
)
def test_text_in_any_pieces_has_the_same_blocks(parts, data):
    text, finder = "".join(parts), BlockFinder()
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        finder.feed(text[start:end])
    finder.feed("\n")
    assert list(finder.blocks) == from_plain_text(text).blocks
