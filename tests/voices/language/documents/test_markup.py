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
        ("Use List<String> or <kbd>Esc</kbd>.", "Use List‹String› or Esc."),
        ("Press <select> to go on.\n\nThe end.", "Press ‹select› to go on.\n\nThe end."),
        ("<title> is lost?", "‹title› is lost?"),
        ("Hi <your name>, use `<div>`.<br>Go", "Hi ‹your name›, use ‹div›. Go"),
        ("---\n\n# One\n\nShe had a rule: no.\n\n---\n# Two", "One\n\nShe had a rule: no.\n\nTwo"),
        ("---\nAnn: Hello.\nBo: Hi.\n\n---\nEnd", "Ann: Hello. Bo: Hi.\n\nEnd"),
        ("---\n# why\n\ntags:\n- a\nTitle: B\n---\nText.", "Text."),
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
        ("<p><span>x" * 600, "x\n\n" * 599 + "x"),
        ("".join(f"<p><font size={n}>x" for n in range(99)), "x\n\n" * 98 + "x"),
        ("<div>" * 3000 + "deep<script>no</script>", "deep"),
        ("<p style='backface-visibility:hidden'>A <i class=no-pagenum>B</i>", "A B"),
        ("<p>A<span class=pagenum>[3]<p>B<o:p></o:p> C", "A\n\nB C"),
        ("<table><tr><td>b</td></tr>a</table>", "a\n\nb"),
        ("<ol style='list-style: none'><li>4. a</ol>", "4. a"),
        ("<ol reversed><li>a<li value=7>b<li>c</ol>", "3. a\n\n7. b\n\n6. c"),
        ("<svg><title>No</title><text>Up<tspan x=0>10</tspan></text><text>200", "Up 10, 200"),
        ("<svg><title>A map</title><path/></svg>is here", "A map is here"),
        (
            "<ruby>山<rt>やま</rt></ruby>に<ruby>大<rp>(<rt>おお<rp>)</rp>雪<rt>ゆき",
            "やまにおおゆき",
        ),
        ("<ruby><rb>東<rb>京<rt>とう<rt>きょう</ruby><ruby>山<rt>shān", "とうきょう山"),
        ("<div class=stanza><div>a<i class=lnum>10</i></div><div>b.</div></div>c", "a b.\n\nc"),
        ("<div class=poem><p>a<br>b,<br>c<p>d</div>", "a b, c\n\nd"),
        ("2<sup>n + 1</sup>, 10<sup>2.5</sup>, x<sub>i</sub>", "2^(n+1), 10^(2.5), x i"),
        ("1<sup>1</sup>/<sub>2</sub> cups, 1<sup>5</sup>⁄<sub>16</sub>", "1 ½ cups, 1 5 / 16"),
    ],
    ids=lambda value: value[:30],
)
def test_html_as_people_write_it(source, text):
    assert from_html(source) == text


def test_code_that_runs_over_a_line_end_keeps_its_places():
    source = "> Try `one\n> two` now."
    assert sources_of_words(from_markdown(source), source) == ["Try", "one", "two", "now"]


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


@pytest.mark.parametrize(
    ("read", "level"),
    [(from_html, "<math>"), (from_html, "<p><b id={}>"), (from_markdown, "> ")],
)
def test_absurd_nesting_is_refused(read, level):
    assert read("".join(map(level.format, range(40))) + "deep") == "deep"
    with pytest.raises(UniselError, match="more than"):
        read("".join(map(level.format, range(1000))) + "deep")


@pytest.mark.parametrize(
    "source",
    [
        "one</x> two<b>three<p>four</b> five",
        "<table>one<tr><td>two</td></tr> three</table><pre>\nfour</pre>",
        "<p title='a>b'>one > two < three<!-- > --> four&amp;five &copy six",
        "<svg><text>one <![CDATA[two]]></text></svg>",
    ],
)
def test_words_keep_their_places_where_html5_joins_or_moves_them(source):
    source = source.replace("<b>", " <b>")
    page = from_html(source)
    assert sources_of_words(page, source) == re.findall(r"[^\W\d]+", page)
    assert set(re.findall("one|two|three|four|five|six", source)) <= set(re.findall(r"\w+", page))


@pytest.mark.parametrize("end", ["</p>", "<br>"], ids=["well-formed", "not"])
def test_xhtml_has_its_entities_and_places(end):
    source = (
        ' <?xml version="1.0"?><!DOCTYPE html [<!ENTITY hero "Alice">]><p><script/>'
        f"Zoë &hero; <![CDATA[& Bo]]> caf&eacute; &odd;<img alt='n&eacute;e'/>{end}"
    )
    page = from_html(source, xml_name="a.xhtml")
    assert page == "Zoë Alice & Bo café &odd; née"
    assert sources_of_words(page, source)[:4] == ["Zoë", "&hero;", "Bo", "caf&eacute;"]


def test_xhtml_reads_no_other_file(tmp_path, caplog):
    (other := tmp_path / "other.txt").write_text("secret")
    source = f'<!DOCTYPE p SYSTEM "{other}" [<!ENTITY x SYSTEM "{other.as_uri()}">]><p>A &x; B</p>'
    assert from_html(source, xml_name="a.xhtml") == "A B"
    assert "another file" in caplog.text


@pytest.mark.parametrize(
    ("levels", "copies", "first"), [(9, 10, "ha"), (9, 10, ""), (2000, 1, "a")]
)
@pytest.mark.parametrize("use", ["<p>&e{};</p>", "<p title='&e{};'/>"])
def test_entities_do_not_grow_without_bound(levels, copies, first, use):
    chain = "".join("<!ENTITY e{} '{}'>".format(n + 1, f"&e{n};" * copies) for n in range(levels))
    with pytest.raises(UniselError, match="entities"):
        from_html(f'<!DOCTYPE p [<!ENTITY e0 "{first}">{chain}]>{use.format(levels)}', xml_name="a")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("in 1921.<sup><a href='n.html#1'>1</a></sup> So", "in 1921. So"),
        ("in 1921<sup>1</sup> it", "in 1921 it"),
        ("fell in<a href='#x'><sup>2</sup></a> that", "fell in that"),
        ("sold.<a class=footnote href='#x'>3</a> The", "sold. The"),
        ("left.<sup>4</sup> At 60<sup>5</sup> he stayed<sup>6</sup>", "left. At 60 he stayed"),
        ("ford<sup><a href='#a'>a</a></sup> is", "ford is"),
        ("bridge <a href='notes.html#n8'>(8)</a> is", "bridge is"),
        ("shown<sup>1,3–5</sup>, and so<sup>[2]</sup>", "shown, and so"),
        ("said<span style='vertical-align: super'>7</span> it", "said it"),
        ("left.<sup>1</sup> 5<sup>2</sup>, 10<sup>6</sup>", "left. 5², 10⁶"),
        ("9 km<sup>2</sup>, 4 feet<sup>3</sup>, (a+b)<sup>2</sup>", "9 km², 4 feet³, (a+b)²"),
        ("the 2<sup>nd</sup>, M<sup>r</sup> Pepys, <sup>14</sup>C", "the 2nd, Mr Pepys, ¹⁴C"),
        ("see note <a href='#note3'>3</a>, in <a href='#eq2'>(2)</a>", "see note 3, in (2)"),
        ("1024<sup>3</sup> or 3.1416<sup>2</sup>", "1024³ or 3.1416²"),
        ("(1 + rate)<sup>5</sup>, kg/height<sup>2</sup>", "(1 + rate)⁵, kg/height²"),
        ("the speed<sup>2</sup> term, water,<sup>14</sup>C", "the speed² term, water, ¹⁴C"),
        ("Go.<sup>1</sup> Ann<sup>2</sup> and Tom<sup>3</sup> ran", "Go. Ann and Tom ran"),
        ("Go.<sup>7</sup> Its speed<sup>2</sup> is", "Go. Its speed² is"),
        ("Ann<sup>2</sup> ran<p><sup>2</sup> Fast", "Ann ran\n\n² Fast"),
        ("area = side<sup>2</sup>", "area = side²"),
        ("as in <a href='#r2'>[2]</a>, it fell<a href='#r3'>[3]</a>", "as in [2], it fell"),
        ("one<sup>1</sup>two 19<a href='#n'><sup>2</sup></a>5", "one two 19, 5"),
        ("5<i class=pagenum>3</i>6 sam<i class=pagenum>4</i>ple", "5, 6 sample"),
        ("3<sup>1/2</sup> cups, 3<sup>1/2</sup> is", "3 1/2 cups, 3^(1/2) is"),
        ("the <a epub:type=noteref href='#n'>old mill</a>", "the old mill"),
    ],
)
def test_a_notes_mark_is_silent_but_an_exponent_is_not(source, text):
    assert from_html(source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<div><img alt=A></div>\n<div> LICE was</div>", "ALICE was"),
        ("<div><img alt='“T'></div><p>HE cat, he, the", "“THE cat, he, the"),
        ("<div><img alt=A></div><p>LARGE, so large", "A LARGE, so large"),
        ("<div><img alt=I></div><p>T was", "It was"),
        ("<div><img alt=B></div><p>Bread", "B|Bread"),
        ("<div><img alt=V></div><h2>STORM</h2>", "V|STORM"),
        ("<p><img alt='A cat'> <i>A <b>Cat</b>.</i></p>Next", "A Cat.|Next"),
        ("<img alt='A cat'><p>A cat sat.", "A cat|A cat sat."),
        ("<img alt='A cat'><p aria-hidden=true>A cat", "A cat"),
    ],
)
def test_a_drop_capital_joins_its_word_and_a_caption_is_said_once(source, text):
    assert from_html(source).split("\n\n") == text.split("|")


def test_what_is_seen_but_not_read_is_named(caplog):
    page = (
        "<nav>Home</nav><select><option>A</select><iframe src=a></iframe><i aria-hidden=true>B</i>C"
    )
    assert from_html(page) == "C"
    assert [message.split()[3] for message in caplog.messages] == [
        "menu",
        "field",
        "embedded",
        "text",
    ]
