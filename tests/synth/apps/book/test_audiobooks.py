import re
from types import SimpleNamespace

import av
import numpy as np
import pytest
import scipy.signal
import soundfile

from synth.apps.book import narration
from synth.apps.book.binding import write_m4b
from synth.apps.book.book import Book
from synth.apps.book.chapters import Chapter
from synth.export.audio import stream_audio
from synth.export.encoding import Encoding

TITLES = ["One: Tea", "Two/Rain?", "Three"]


@pytest.fixture
def book(unisel, voice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: unisel("book", "--voice", voice.folder, "--jobs", 1, *arguments)


def cover_of(file):
    (stream,) = file.streams.video
    assert stream.disposition & av.stream.Disposition.attached_pic
    return bytes(next(file.demux(stream)))


def test_an_m4b_has_chapters_tags_and_a_cover(decoded, assert_meets_acx, book, write_epub, picture):
    assert book(write_epub(), "-o", "a: b.M4B")[:2] == (0, "")
    with av.open("file:a: b.M4B") as file:
        assert (file.metadata["title"], file.metadata["artist"]) == ("Tea & Rain", "Zoë Lee")
        chapters, rate = file.chapters(), file.streams.audio[0].codec_context.sample_rate
        assert cover_of(file) == picture()
    assert [chapter["metadata"]["title"] for chapter in chapters] == TITLES
    audio = decoded("file:a: b.M4B")
    for chapter in chapters:
        start, end = (round(chapter[key] * chapter["time_base"] * rate) for key in ("start", "end"))
        assert_meets_acx(audio[start:end])
        sounding = np.flatnonzero(np.abs(audio[start:end]) > 0.01) / rate
        assert 1 < sounding[0] < 1.4
        assert 1.3 < (end - start) / rate - sounding[-1] < 1.9
    assert end == pytest.approx(len(audio), abs=rate / 100)


def test_chapters_of_an_hour_keep_their_marks(tmp_path):
    minute = b"".join(stream_audio([np.zeros(480_000, np.int16)], 8000, Encoding("aac", 8000, 16)))
    book = Book("", [Chapter(0, "Long"), Chapter(1, "Short")], "Tale")
    pieces = [SimpleNamespace(chapter=number, data=minute) for number in [0] * 60 + [1]]
    write_m4b(path := tmp_path / "a.m4b", book, pieces)
    with av.open(path) as file:
        ends = {c["metadata"]["title"]: c["end"] * c["time_base"] / 60 for c in file.chapters()}
    assert ends == pytest.approx({"Long": 60, "Short": 61}, abs=0.4)


def test_a_folder_gets_tagged_mp3s_at_the_bit_rate(
    assert_meets_acx, book, write_epub, tmp_path, picture
):
    options = "--bit-rate", "192k", "--sample-rate", 44_100, "--author", "Ann"
    assert book(write_epub(), "-o", "tea", *options)[0] == 0
    paths = sorted(tmp_path.glob("tea/*.mp3"))
    assert [path.stem for path in paths] == ["01 One Tea", "02 Two Rain", "03 Three"]
    for number, path in enumerate(paths):
        with av.open(path) as file:
            tags = [file.metadata[name] for name in ("title", "track", "album", "artist")]
            assert tags == [TITLES[number], f"{number + 1}/3", "Tea & Rain", "Ann"]
            assert file.streams.audio[0].codec_context.bit_rate == 192_000
            assert cover_of(file) == picture()
        audio, rate = soundfile.read(path)  # another decoder
        assert rate == 44_100
        assert_meets_acx(audio)


@pytest.mark.parametrize(("output", "file"), [("a.m4b", "a.m4b"), ("a", "a/01 a.mp3")])
def test_pieces_join_with_nothing_lost_on_any_number_of_cores(
    decoded, book, tts, tmp_path, monkeypatch, output, file
):
    monkeypatch.setattr(narration, "PIECE_SECONDS", 4)
    text = " ".join(f"This is the story of room {number}." for number in range(9))
    (tmp_path / "a.txt").write_text(text)
    assert book("a.txt", "-o", output)[0] == 0
    alone = (tmp_path / file).read_bytes()
    assert book("a.txt", "-o", output, "--jobs", 2)[0] == 0
    assert (tmp_path / file).read_bytes() == alone

    audio, end = decoded(file), tts.sample_rate * 9 // 10
    for speech in tts.stream(text):
        own, near = speech.audio, audio[end : end + len(speech.audio) + tts.sample_rate // 4]
        lag = scipy.signal.correlate(near, own, "valid").argmax()
        assert np.corrcoef(near[lag : lag + len(own)], own)[0, 1] > 0.97
        assert np.abs(near[: lag + 1]).max() < 4e-3  # no click above the room's tone
        end += lag + len(own)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.txt", "-o", "a.mp3"], "name a .m4b file, or a folder"),
        (["a.txt", "-o", "a.txt"], "name a .m4b file, or a folder"),
        (["a.txt", "-o", "mine"], "would be lost"),
        (["a.txt", "-o", "old.m4b", "--bit-rate", 999], "bit rates"),
        (["a.txt", "-o", "old.m4b", "--cover", "a.txt"], "not a whole JPEG"),
        (["empty.md", "-o", "old.m4b"], "nothing to say"),
        (["empty.md", "-o", "new"], "nothing to say"),
        (["a.pdf", "-o", "old.m4b"], "save it as EPUB"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(book, tmp_path, arguments, cause):
    files = {"a.txt": "Hello.", "empty.md": "<!-- -->", "old.m4b": "old", "mine/01 a.mp3": "mine"}
    (tmp_path / "mine").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    code, _, errors = book(*arguments)
    assert code == 1
    assert cause in errors
    found = (path for path in tmp_path.rglob("*") if path.name != "mine")
    assert {path.relative_to(tmp_path).as_posix(): path.read_text() for path in found} == files


RAIN = "It rained all that day, and the river rose until the old mill stood in a lake."


def write_tale(path, title="Tale", chapters=("Chapter 1", "Chapter 2"), words=RAIN):
    path.parent.mkdir(exist_ok=True)
    about = f"---\ntitle: {title}\n---\n" if title else ""
    path.write_text(about + "".join(f"# {chapter}\n\n{words}\n\n" for chapter in chapters))
    return path


def mp3s(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.mp3")}


def forget_the_owners(folder):
    """Make the record as release 0.2.0 wrote it."""
    record = folder / ".unisel-written"
    record.write_text(re.sub(r"(?m)(-[0-9a-f]{8}) \w+$", r"\1", record.read_text()))


@pytest.mark.parametrize(
    ("file", "titles", "released"),
    [
        ("other/tale.md", ("", ""), False),  # both are called "tale"
        ("tale.md", ("Tale", "Other"), False),
        ("tale.md", ("", ""), False),  # the file's name is used again
        ("other.md", ("Tale", "Tale"), False),  # two volumes
        ("other.md", ("Tale", "Tale"), True),
    ],
)
def test_another_books_chapters_stay(book, tmp_path, file, titles, released):
    first = write_tale(tmp_path / "tale.md", titles[0], ("Chapter 1", "Chapter 2", "Chapter 3"))
    book(first, "-o", out := tmp_path / "out")
    before = mp3s(out)
    if released:
        forget_the_owners(out)
    other = write_tale(tmp_path / file, titles[1], words="The sun came out.")
    code, _, errors = book(other, "-o", out)
    assert (code, mp3s(out)) == (1, before)
    assert "01 Chapter 1.mp3" in errors and "--force" in errors

    code, _, errors = book(other, "-o", out, "--force")
    assert [name for name, data in mp3s(out).items() if data == before[name]] == [
        "03 Chapter 3.mp3"
    ]
    assert code == 0 and "not this book's" in errors
    assert book(other, "-o", out)[0] == 0


@pytest.mark.parametrize(("file", "title"), [("tale.md", "A Better Title"), ("moved.md", "Tale")])
def test_a_books_own_old_chapters_go_when_a_preface_is_added(book, tmp_path, file, title):
    book(write_tale(tmp_path / "tale.md"), "-o", out := tmp_path / "out")
    book(write_tale(tmp_path / "poems.md", "Poems", ("Rain", "Snow")), "-o", out)
    (out / "00 Mine.mp3").write_text("mine")
    longer = write_tale(tmp_path / file, title, ("Preface", "Chapter 1", "Chapter 2"))
    assert book(longer, "-o", out)[0] == 0
    own = {"01 Preface.mp3", "02 Chapter 1.mp3", "03 Chapter 2.mp3"}
    assert mp3s(out).keys() == {"00 Mine.mp3", "01 Rain.mp3", "02 Snow.mp3", *own}


def test_chapters_are_listed_and_the_text_can_be_proofread(book, unisel, write_epub):
    code, output, _ = book(write_epub(), "--list", "--chapters", "1,3")
    rows = [line.split(maxsplit=3) for line in output.splitlines()[1:]]
    assert (code, rows) == (0, [["1", "13", "0.1", "One: Tea"], ["3", "5", "0.0", "Three"]])
    assert unisel("text", "--file", write_epub())[1].split()[:3] == ["tea", "we", "made"]
    for wrong in ("4", "0", "3-2", "two", ""):
        code, _, errors = book(write_epub(), "-o", "a.m4b", "--chapters", wrong)
        assert code == 1 and "--chapters" in errors


def test_chosen_chapters_keep_their_numbers_and_sound_and_delete_no_others(
    book, write_epub, tmp_path
):
    book(write_epub(), "-o", "all")
    whole = mp3s(tmp_path / "all")
    assert book(write_epub(), "-o", "some", "--chapters", "2-")[0] == 0
    assert mp3s(tmp_path / "some") == {n: whole[n] for n in ("02 Two Rain.mp3", "03 Three.mp3")}
    assert book(write_epub(), "-o", "all", "--chapters", "2")[0] == 0
    assert mp3s(tmp_path / "all") == whole
    book(write_epub(), "-o", "a.m4b", "--chapters", "1,3")
    with av.open(tmp_path / "a.m4b") as file:
        assert [chapter["metadata"]["title"] for chapter in file.chapters()] == TITLES[::2]


def test_text_takes_chapters_and_a_voice_and_both_warn_of_the_language(
    book, unisel, voice, write_epub
):
    path = write_epub({"O/book.opf": lambda text: text.replace("en-GB", "de")})
    code, output, errors = unisel("text", "--file", path, "--chapters", 3, "--voice", voice.folder)
    assert (code, output.split()) == (0, "end we all went home".split())
    assert "language is de" in errors
    assert "language is de" in book(path, "--list")[2]
    assert "language is" not in book(write_epub(), "--list")[2]
    assert "needs a book" in unisel("text", "Hello", "--chapters", 1)[2]


@pytest.mark.parametrize("released", [False, True])
def test_a_chapter_is_deleted_only_if_it_is_surely_the_books_and_is_named(book, tmp_path, released):
    book(write_tale(tmp_path / "tale.md"), "-o", out := tmp_path / "out")
    if released:
        forget_the_owners(out)
    shorter = write_tale(tmp_path / "tale.md", chapters=["Chapter 1"])
    code, _, errors = book(shorter, "-o", out, *["--force"] * released)
    assert code == 0 and "02 Chapter 2.mp3" in errors
    assert ("02 Chapter 2.mp3" in mp3s(out)) == released == ("deleted from" not in errors)
