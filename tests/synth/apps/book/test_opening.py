import random
import re
from contextlib import suppress

import pytest

from synth import UniselError
from synth.apps.book import archive
from synth.apps.book.book import open_book

LOCK = """<encryption xmlns:e="http://www.w3.org/2001/04/xmlenc#"><e:EncryptedData><e:CipherData>
<e:CipherReference URI="{}"/></e:CipherData></e:EncryptedData></encryption>"""


def outline(book):
    return [(c.title, book.text[c.start :].lstrip("#\n ").split()[0]) for c in book.chapters]


def test_an_epub_gives_its_pages_in_order_and_its_contents(write_epub, picture):
    book = open_book(write_epub())
    assert book.text.split("\n\n")[1:4] == [
        "We made some tea, and sat by the fire.",
        "It was hot.",
        "Rain",
    ]
    assert outline(book) == [("One: Tea", "Tea"), ("Two/Rain?", "Rain"), ("Three", "End")]
    assert (book.title, book.author, book.language) == ("Tea & Rain", "Zoë Lee", "en-GB")
    assert book.cover.data == picture()


def test_older_contents_serve_and_then_the_headings(write_epub, caplog):
    old = {"O/book.opf": lambda text: text.replace('properties="nav"', "")}
    assert outline(open_book(write_epub(old))) == [("Old one", "Tea"), ("Old two", "Rain")]
    book = open_book(write_epub(old | {"O/toc.ncx": "<ncx>", "O/art.png": b"?"}))
    assert [chapter.title for chapter in book.chapters] == ["Tea", "Rain", "End"]
    assert book.cover is None
    assert "from the headings" in caplog.text
    assert "no cover" in caplog.text


def test_scrambled_fonts_and_names_in_another_case_do_no_harm(write_epub):
    changes = {
        "META-INF/encryption.xml": LOCK.format("O/font.otf"),
        "O/font.otf": b"\xff",
        "O/book.opf": lambda text: text.replace("text/a.xhtml", "./Text/A.xhtml"),
    }
    assert open_book(write_epub(changes)) == open_book(write_epub())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"META-INF/encryption.xml": LOCK.format("O/text/b%20c.xhtml")}, "is encrypted"),
        ({"O/text/a.xhtml": b"\x8f\xff\x00"}, "may be encrypted"),
        ({"O/text/a.xhtml": None}, "damaged.* no O/text/a.xhtml"),
        ({"META-INF/container.xml": None}, "not an EPUB"),
        ({"O/book.opf": lambda text: text[:200]}, "damaged.* not XML"),
        ({"O/text/a.xhtml": lambda _: b" " * (archive.MOST_TEXT + 1)}, "too large"),
    ],
)
def test_a_bad_epub_is_refused(write_epub, changes, cause):
    with pytest.raises(UniselError, match=cause):
        open_book(write_epub(changes))


def test_damage_anywhere_gives_a_message_or_the_same_text(write_epub):
    path, chance, refused = write_epub(), random.Random(0), 300
    whole, text = path.read_bytes(), open_book(path).text
    for _ in range(300):
        data = bytearray(whole)
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
        with suppress(UniselError):
            assert open_book(path).text == text
            refused -= 1
    assert refused > 50


@pytest.mark.parametrize(
    ("name", "text", "title", "chapters"),
    [
        ("a.md", "# Tea\n## One\nA.\n### Small\nB.\n## Two\nC.", "Tea", ["One", "Two"]),
        ("a.md", "# Tea\nFor Ann.\n## One\nA.\n## Two\nC.", "Tea", ["Tea", "One", "Two"]),
        ("a.md", "# One\nA.\n## Small\nB.\n## Less\nB.\n# Two\nC.", "a", ["One", "Two"]),
        ("a.md", "# I\n## Tea\nA.\n# II\n## Rain\nB.", "a", ["I: Tea", "II: Rain"]),
        ("a.md", "# Up\n## A\nA.\n## B\nB.\n# On\n## C\nC.", "a", ["Up", "A", "B", "On", "C"]),
        ("a.html", "<title>Tea</title><p>No headings.", "Tea", ["Tea"]),
        (
            "a.txt",
            "Tea\n\nCHAPTER I.\nThe Pot\n\nA.\n\nNO ENTRY\n\nB.\n\nChapter 2\n\nC.",
            "Tea",
            ["CHAPTER I: The Pot", "Chapter 2"],
        ),
        ("a.txt", "The Pot\n\nA.\n\nThe Cup\n\nB.", "a", ["The Pot", "The Cup"]),
        ("a.txt", "Title: Tea\nAuthor: Ann\n\nIt rained.", "Tea", ["Tea"]),
    ],
)
def test_chapters_come_from_headings(tmp_path, name, text, title, chapters):
    (tmp_path / name).write_text(text)
    book = open_book(tmp_path / name)
    assert (book.title, [chapter.title for chapter in book.chapters]) == (title, chapters)
    assert book.chapters[0].start == 0


def test_front_matter_names_a_cover_but_only_in_its_own_folder(tmp_path, picture, caplog):
    (folder := tmp_path / "book").mkdir()
    for place in (tmp_path, folder):
        (place / "art.gif").write_bytes(picture("GIF"))
    (folder / "a.md").write_text("---\ncover: art.gif\n---\nText.")
    assert open_book(folder / "a.md").cover.data.startswith(b"\xff\xd8")  # now a JPEG
    (folder / "a.md").write_text("---\ncover: ../art.gif\n---\nText.")
    assert open_book(folder / "a.md").cover is None
    assert "outside its folder" in caplog.text


def nav(items):
    """Write a table of contents from such as "a(b c) d". Each entry leads to its own id."""
    items = re.sub(r"[\w-]+", lambda m: f"<li><a href='a.xhtml#{m[0]}'>{m[0]}</a>", items)
    lists = (
        items.replace("(", "<ol>").replace(")", "</ol>").replace("-1<", " 1<").replace("-2<", " 2<")
    )
    return f"<nav epub:type='toc'><ol>{lists}</ol></nav><nav><a href='b%20c.xhtml'>Figure</a></nav>"


@pytest.mark.parametrize(
    ("contents", "words", "titles"),
    [
        ("All(Part-1(a b) Part-2(c d))", {"All": 0, "Part-1": 0, "Part-2": 0}, "All: a|b|c|d"),
        ("a(b(x y)) c(d) e f", {}, "a|b|c|d|e|f"),
        ("a(b(x y)) c d", dict.fromkeys("xycd", 6000), "a|b|x|y|c|d"),
        ("Up(a b) c d e", {"Up": 0}, "Up: a|b|c|d|e"),
    ],
)
def test_chapters_go_as_deep_as_it_takes(write_epub, contents, words, titles):
    names = re.findall(r"[\w-]+", contents)
    page = "".join(f"<h2 id='{n}'>{n}</h2><p>{'word ' * words.get(n, 20)}</p>" for n in names)
    book = open_book(write_epub({"O/text/nav.xhtml": nav(contents), "O/text/a.xhtml": page}))
    assert "|".join(chapter.title for chapter in book.chapters) == titles


def test_the_apparatus_is_left_out_and_named_or_else_read_between_sentences(write_epub, caplog):
    path = write_epub(
        {
            "O/text/a.xhtml": "<p>He rose<a epub:type='noteref'>1</a> and</p>"
            "<aside epub:type='footnote'>At six.</aside><p>left.</p><p>Later.</p>",
            "O/text/b c.xhtml": "<section id='two' role='doc-index'>mills, 3</section>"
            "<h1 id='three'>End</h1>",
        }
    )
    book = open_book(path)
    assert book.text.split("\n\n") == ["He rose and left.", "Later.", "End"]
    assert [chapter.title for chapter in book.chapters] == ["One: Tea", "Three"]
    assert "notes (2 words), an index (2 words); --everything" in caplog.text
    whole = open_book(path, everything=True).text
    assert whole.split("\n\n") == ["He rose and left.", "At six.", "Later.", "mills, 3", "End"]


@pytest.mark.parametrize(("kind", "is_read"), [("index", False), ("toc", True)])
def test_an_older_books_guide_marks_a_page_unless_it_is_plainly_more(write_epub, kind, is_read):
    guide = f'<guide><reference type="{kind}" href="text/a.xhtml"/></guide></package>'
    path = write_epub({"O/book.opf": lambda text: text.replace("</package>", guide)})
    assert ("We made some tea" in open_book(path).text) == is_read


def test_fallbacks_are_followed_and_other_pages_are_named(write_epub, caplog):
    def package(text):
        text = text.replace('id="art"', 'id="art" fallback="b"').replace('ref="b"', 'ref="art"')
        loop = '<item id="x" href="x.jpg" media-type="image/jpeg" fallback="x"/></manifest>'
        text = text.replace("</manifest>", loop).replace("</spine>", '<itemref idref="x"/></spine>')
        return re.sub('idref="(front|a)"', r'\g<0> linear="no"', text)

    path = write_epub({"O/book.opf": package})
    assert open_book(path).text.startswith("It was hot.")
    assert "order: O/text/a.xhtml;" in caplog.text  # and not the cover, which has no words
    assert "O/x.jpg" in caplog.text
    assert open_book(path, everything=True).text.startswith("Tea")


def test_names_and_pages_are_utf8_whatever_is_left_over_from_older_formats(write_epub):
    changes = {
        "O/book.opf": lambda text: text.replace("text/a.xhtml", "café.xhtml"),
        "O/cafXX.xhtml": "<html><meta charset='iso-8859-1'/><p>It’s a café.</p></html>",
    }
    path = write_epub(changes)
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert open_book(path).text.startswith("It’s a café.")


@pytest.mark.parametrize(("line", "name"), [("div", "CHAPTER {}"), ("h3", "Day {}")])
@pytest.mark.parametrize(("words", "numbers"), [(5000, "12"), (100, "")])
def test_only_a_long_chapter_is_divided_further(write_epub, line, name, words, numbers):
    prose = f"<p>{'word ' * words}</p>"
    page = "<h1>Tea</h1>" + prose.join(
        ["", *(f"<{line}>{name.format(n)}</{line}>" for n in "12"), ""]
    )
    titles = [chapter.title for chapter in open_book(write_epub({"O/text/a.xhtml": page})).chapters]
    assert titles == ["One: Tea", *map(name.format, numbers), "Two/Rain?", "Three"]
