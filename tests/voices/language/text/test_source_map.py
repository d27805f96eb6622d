from hypothesis import given
from hypothesis import strategies as st

from voices.language.text.source_map import SourceMap


@given(st.lists(st.tuples(st.text("<>", max_size=3), st.text("ab", max_size=4), st.integers(1, 3))))
def test_each_character_leads_to_its_source_and_back(parts):
    plain, source, spans = SourceMap(), "", []
    for markup, text, width in parts:
        source += markup
        plain.add(text, len(source), width)
        if text:
            assert plain.position_of(len(source)) == len(spans)
        for character in text:
            spans.append((len(source), len(source) + width))
            source += character * width
    assert plain.text() == "".join(text for _, text, _ in parts)
    assert [plain.source_span(at, at + 1) for at in range(plain.length)] == spans
    assert plain.position_of(len(source)) == plain.length
