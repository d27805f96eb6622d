import html
import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synth import UniselError
from voices.language.documents import read_document
from voices.language.documents.html import from_html
from voices.language.documents.markdown import from_markdown

MARKDOWN = """---
title: "Tea: a history"
author: [Ann Lee, Bo Ek]
layout: post
---
# Chapter 1 {#one}

Some **bold**, _italic_ and ~~struck~~ text with a [link](http://example.com/and) and a note.[^1]

![A cat](cat.png)

<!-- TODO: fix this -->
Line one<br>line two &amp; more&nbsp;here, \\*as a < b.

| Name | Price |
|---|---|
| Tea | $3 |

```python
def f(x): return x[0]
```

- [x] done
3. Third
[^1]: The footnote.
"""


def blocks(document):
    texts = document.split("\n\n")
    assert [block.start for block in document.blocks] == [
        sum(len(text) + 2 for text in texts[:n]) for n in range(len(texts))
    ]
    return [(b.kind.name.lower(), text) for b, text in zip(document.blocks, texts, strict=True)]


def sources_of_words(document, source):
    spans = (document.source_span(*word.span()) for word in re.finditer(r"[^\W\d]+", document))
    return [source[start:end] for start, end in spans]


def test_markdown_is_not_spoken(caplog):
    document = from_markdown(MARKDOWN)
    assert blocks(document) == [
        ("heading", "Chapter 1"),
        ("paragraph", "Some bold, italic and struck text with a link and a note."),
        ("paragraph", "A cat"),
        ("paragraph", "Line one, line two & more here, *as a < b."),
        ("paragraph", "Name, Price"),
        ("item", "Tea, $3"),
        ("paragraph", "done"),
        ("paragraph", "3. Third"),
        ("paragraph", "The footnote."),
    ]
    assert document.about == {"title": "Tea: a history", "author": "Ann Lee, Bo Ek"}
    assert caplog.messages == ["left out 1 block of code"]
    assert sources_of_words(document, MARKDOWN) == re.findall(r"[^\W\d]+", document)
    start, _ = document.source_span(document.index("and a note"), len(document))
    assert start == MARKDOWN.index("and a note")  # and not the "and" of the address
    assert pickle.loads(pickle.dumps(document)).blocks == document.blocks


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("---\nJust a rule above.\n\n---\nAnd below.", "Just a rule above.\n\nAnd below."),
        ('+++\ntitle = "Tea"\n+++\nText.', "Text."),
        ("---\ntitle: [unclosed\n---\nText.", "Text."),
        ("\tIndented prose\n\tgoes on.\n\n\tAnd on.", "Indented prose goes on.\n\nAnd on."),
        ("See [this][a] `x_y`.\n\n[a]: http://example.com", "See this x_y."),
        ("> [!NOTE]\n> Mind\n> the gap.", "Mind the gap."),
        ("Use List<String> or <kbd>Esc</kbd>.", "Use List or Esc."),
        ("<details>\n<summary>More</summary>\n\n*Inside*\n</details>", "More\n\nInside"),
    ],
)
def test_markdown_as_people_write_it(source, text):
    assert from_markdown(source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<!DOCTYPE html><title>T</title><style>p{}</style><script>a<b</script>Hi", "Hi"),
        ("<head><title/><script src='a.js'/></head><p>XHTML</p>", "XHTML"),
        ("<p>If a < b &amp;&amp; c &gt; d, AT&T &copy 2020", "If a < b && c > d, AT&T © 2020"),
        ("<p>One\n  line<!-- not <b>this</b> --> only", "One line only"),
        ("<span class=drop>O</span>nce up&shy;on a <i>time</i>.", "Once upon a time."),
        ("<img alt=T src=t.png>he end<img alt='a.jpg'><img alt='A map'>", "The end A map"),
        ("10<sup>3</sup>, H<sub>2</sub>O, 1<sup>st</sup>", "10³, H₂O, 1st"),
        ("So.<sup><a href='#n'>1</a></sup> Yes <a href='n.html#a'>[2]</a>it is", "So. Yes it is"),
        ("See <a href='#p'>12</a><a epub:type='noteref'>3</a>.", "See 12."),
        ("to<span class='pagenum'>[Pg 3]</span>day", "today"),
        ("<p hidden>No<p>Yes<div style='display: none'><p>No</div>", "Yes"),
        ("<nav><ul><li>Home</ul></nav><ruby>Tea<rt>tee</ruby>", "Tea"),
        ("<table><tr><td>3<td>400<tr><td>a.<td>b</table>", "3, 400\n\na. b"),
        ("<ol start=4><li><p>Four<li>Five</ol>", "4. Four\n\n5. Five"),
        ("One<br>two<br><br>three", "One, two\n\nthree"),
        ("<pre>A verse\nof two lines\n\nAnother</pre>", "A verse of two lines\n\nAnother"),
        ("<![if !IE]>Old<![endif]> <![odd]>Word", "Old Word"),
        ("Cut short <a href='", "Cut short"),
        ("&#" + "9" * 5000 + ";", "\ufffd"),
        ("<font><b>x " * 2000, "x " * 1999 + "x"),
    ],
    ids=lambda value: value[:30],
)
def test_html_as_people_write_it(source, text):
    assert from_html(source) == text


def test_html_has_blocks_and_metadata():
    page = from_html(
        "<html lang=de><title>A &amp;\n B</title><meta name=Author content=Eva>"
        "<h2>I<br>Start</h3><h3></h3><p>a</p><hr><p>b</p><p>* * *</p><div>c</div>"
    )
    assert blocks(page) == [
        ("heading", "I, Start"),
        ("paragraph", "a"),
        ("scene", "b"),
        ("scene", "c"),
    ]
    assert page.about == {"language": "de", "title": "A & B", "author": "Eva"}


@given(st.lists(st.tuples(st.text("abé<&", min_size=1), st.sampled_from(["p", "i", "h1", "li"]))))
def test_every_character_leads_back_to_its_source(parts):
    source = "\n".join(f"<{tag} title='ab'>{html.escape(text)}</{tag}>" for text, tag in parts)
    page = from_html(source)
    assert page.split() == [text for text, _ in parts]
    for character in re.finditer(r"\S", page):
        start, end = page.source_span(*character.span())
        assert html.unescape(source[start:end]) == character[0]


SOUP = "<p> </p> <h1> </h1> <a\thref=#n> </a> <sup> <li> <ol> <br> <hr> * [1] 1 x &amp <!-- \n\n #"


@given(st.lists(st.sampled_from([*SOUP.split(" "), " "]), max_size=30).map("".join))
def test_any_soup_of_tags_gives_whole_blocks(source):
    for document in (from_html(source), from_markdown(source)):
        assert not document or all(text and text == text.strip() for _, text in blocks(document))


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("<meta charset=ISO-8859-1>", "cp1252"),
        ("<meta http-equiv=Content-Type content='text/html; charset=windows-1252'>", "cp1252"),
        ("<?xml version='1.0' encoding='UTF-16'?>", "utf-16"),
        ("<meta charset=windows-1252>", "utf-8-sig"),
        ("", "utf-8"),
    ],
)
def test_a_page_is_decoded_as_it_says(tmp_path, head, encoding):
    (path := tmp_path / "PAGE.HTM").write_bytes(f"{head}\r\n<p>“Café”".encode(encoding))
    assert read_document(path) == "“Café”"


@pytest.mark.parametrize(("read", "level"), [(from_html, "<div>"), (from_markdown, "> ")])
def test_absurd_nesting_is_refused(read, level):
    assert read(level * 40 + "deep") == "deep"
    with pytest.raises(UniselError, match="nested"):
        read(level * 1000 + "deep")
