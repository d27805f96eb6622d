"""A lexicon's entries that need no phonetics: respellings and replacements."""

import pickle
import shutil

import pytest

from costs.common.errors import UniselError
from voices.language import find_language, words_of
from voices.language.english import lexicon, respelling
from voices.language.english.guessed import guessed_lexicon
from voices.language.user_lexicon import read_lexicon

ENGLISH = find_language("en")
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs eSpeak NG")


@pytest.fixture
def read(tmp_path):
    def lexicon_of(lines, language="en"):
        (path := tmp_path / "mine.txt").write_text(lines, "utf-8")
        return pickle.loads(pickle.dumps(read_lexicon(path, language)))

    return lexicon_of


def text_of(words):
    return " ".join(word.text + word.punctuation for word in words)


@pytest.mark.parametrize(
    ("said", "phones"),
    [
        ("ROY-lot", "R OY1 L AA0 T"),
        ("ROY lot", "R OY1 L AA0 T"),
        ("ROYlott", "R OY1 L AA0 T"),
        ("shiv-AWN", "SH IH0 V AO1 N"),
        ("prə-NUN-see-AY-shən", "P R AH0 N AH2 N S IY0 EY1 SH AH0 N"),
        ("her-MY-oh-nee", "HH ER0 M AY1 OW0 N IY0"),
        ("koo-ber-net-eez", "K UW1 B ER0 N EH0 T IY0 Z"),
        ("wah-KEEN", "W AA0 K IY1 N"),
        ("WIN", "W IH1 N"),
        ("fuh", "F AH1"),
        ("AY-uh", "EY1 AH0"),
        ("EYE-lənd", "AY1 L AH0 N D"),
        ("NYE-kee", "N AY1 K IY0"),
        ("KYOH-toh", "K Y OW1 T OW0"),
        ("MEW-nik", "M Y UW1 N IH0 K"),
        ("WUUS-tər", "W UH1 S T ER0"),
        ("muh-RINE", "M AH0 R AY1 N"),
        ("ess-cue-ELL", "EH0 S K Y UW0 EH1 L"),
        ("EN-jin-X", "EH2 N JH IH0 N EH1 K S"),
        ("HARR-ee", "HH AE1 R IY0"),
        ("BURR-oh", "B ER1 OW0"),
        ("ZHAHNK", "ZH AA1 NG K"),
        ("ho-ZAY", "HH OW0 Z EY1"),
        ("Captain ROY-lot", "K AE2 P T AH0 N R OY1 L AA0 T"),
    ],
)
def test_a_respelling_gives_phones(read, said, phones):
    for mine in (read(f"Xyzzy\t{said}"), read_lexicon({"Xyzzy": said})):
        assert " ".join(mine.find("xyzzy")) == phones


def test_the_word_shows_which_ow_is_meant():
    assert respelling.read("SHOW-pan", "chopin")[1] == "OW1"
    assert respelling.read("MOW-ee", "maui")[1] == "AW1"


def test_a_written_respelling_reads_back_as_its_sounds():
    def outline(phones):
        """A respelling has no lesser stress, and one spelling for some vowels before R."""
        said = " ".join(phone.replace("2", "0") for phone in phones)
        for one, other in (("IY0 R", "IH0 R"), ("IY1 R", "IH1 R"), ("N K", "NG K")):
            said = said.replace(one, other)
        return said

    rows = [line.split() for line in lexicon.CMUDICT.read_text().splitlines()[::40]]
    rows = [(word, tuple(phones)) for word, *phones in rows if "".join(phones).count("1") == 1]
    wrong = [
        (word, written)
        for word, phones in rows
        if outline(respelling.read(written := respelling.write(ENGLISH.syllables(phones)), word))
        != outline(phones)
    ]
    assert len(wrong) < 0.015 * len(rows), wrong


@pytest.mark.parametrize(
    ("line", "text", "reading"),
    [
        ("k8s kubernetes", "Run K8s now", "run kubernetes now."),
        ("WHO World Health Organization", "Who is WHO's", "who is world health organization's."),
        ("btw by the way", "BTW, no", "by the way, no."),
        ("nginx engine x", "nginx", "engine x."),
        ("FBI F B I", "FBI", "f b i."),
        ("TV -> T V", "TV", "t v."),
        ("CT X-ray", "CT", "x ray."),
        ("Beeb BBC", "Beeb", "b b c."),
        ("New York -> the Big Apple", "in New York", "in the big apple."),
        ('"New York" the Big Apple', "in New York", "in the big apple."),
        ("NB\tnote well, please.\tLatin", "NB this", "note well, please this."),
        ("doz,dozen,a note", "a doz", "a dozen."),
        ('NB,"note well, please",Latin', "NB this", "note well, please this."),
        ("gross -> 144", "gross", "one hundred forty four."),
        ("name,word,respelling,phones\nx,cat,DOG,K AE1 T", "x cat", "x cat."),
        ("note,term,replacement\nx,cat,dog", "cat", "dog."),
        ("cat dog\ndog cat", "cat dog", "dog cat."),
        ("My words\nword,replacement\ncat,dog", "my cat", "my dog."),
    ],
)
def test_a_replacement_is_read_as_text(read, line, text, reading):
    assert text_of(words_of(text, read(line))) == reading


def test_a_replacement_has_the_lexicons_phones_and_its_words_span(read):
    mine = read("GR Grimesby Roylott\nRoylott ROY-lut")
    first, second = ENGLISH.scan("GR", mine)
    assert second.said.phones == ("R", "OY1", "L", "AH0", "T")
    assert first.cue.span == second.cue.span == (0, 2)
    assert first.cue.written + second.cue.written == "GR"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cat K AE1 TT", "'TT' is not an ARPAbet"),
        ("cat K AE TT", "'TT' is not an ARPAbet"),
        ("cat k a t", "'A' is not an ARPAbet"),
        ("cat,K,AE,TT", "'TT' is not an ARPAbet"),
        ("cat KAE1T", "not an ARPAbet"),
        ("cat K-AE-T", "not an ARPAbet"),
        ("hi HH AI", "'AI' is not an ARPAbet"),
        ("cat K AE1 T noun", "'NOUN' is not an ARPAbet"),
        ("cat Kæt", "'K' is not an IPA"),
        ("cat 12", "'12' is not"),
        ("New York noo YORK", "or for a phrase"),
        ("faux pas foh PAH", "or for a phrase"),
        ("St John sin jin", "or for a phrase"),
        ("US Open you ess open", "or for a phrase"),
        ("ice cream gelato", "or for a phrase"),
        ("machine learning ML", "or for a phrase"),
        pytest.param("cat" + " " * 3000 + "dog", "one entry on a line", id="long"),
        ("My words", "a title or a phrase"),
        ("Roylott ROY-lot, a name", "seems to hold a respelling"),
        ("Roylott ROY-lot!", "only letters and hyphens"),
        ("NB, note well, Latin", "one column or several"),
        ("peace -> мир", "cannot be said in English"),
        ("peace ->", "words after the arrow"),
    ],
)
def test_a_doubtful_line_is_refused(read, line, cause):
    with pytest.raises(UniselError, match=cause):
        read(line)


@pytest.mark.parametrize(
    "rest",
    [
        "\t/ˈbeɪzəl/, /ˈbæzəl/",
        " /ˈbeɪzəl/ /ˈbæzəl/",
        " ˈbeɪzəl, ˈbæzəl",
        "\tˈbeɪzəl,ˈbæzəl",
        "\tˈbeɪzəl\tnoun",
        ",ˈbeɪzəl,noun",
        ";ˈbeɪzəl;noun",
        " /ˈbeɪzəl/ noun",
        " [ˈbeɪzəl] (US)",
        "\tˈbeɪzəl or ˈbæzəl",
        "\tb\tˈeɪ\tz\tə\tl",
        "\tBAY-zuhl\t/ˈbæzəl/",
    ],
)
def test_the_first_pronunciation_counts(read, rest):
    assert read(f"basil{rest}") == {"basil": ("B", "EY1", "Z", "AH0", "L")}


def test_a_comma_may_still_mark_a_lesser_stress(read):
    assert "AE2" in read("photograph\t'foʊtə,græf")["photograph"]


@needs_espeak
@pytest.mark.parametrize(
    ("language", "line", "words"),
    [
        ("de", "usw. -> und so weiter", "und so weiter"),
        ("de", "bzw. beziehungsweise", "beziehungsweise"),
        ("es", "Google gúguel", "gúguel"),
        ("de", "EU Europäische Union", "Europäische Union"),
        ("ru", "РФ Российская Федерация", "Российская Федерация"),
        ("letters:yo", "3 -> mẹta gan", "mẹta gan"),
    ],
)
def test_a_replacement_in_another_language(read, caplog, language, line, words):
    mine = read(line, language)
    said = words_of(line.split()[0], mine, language)
    assert said == words_of(words, language=language) and not caplog.text


@pytest.mark.parametrize(
    ("language", "titles", "warns"),
    [
        ("en", "Word,Say it as", False),
        ("en", "Word,What I want", True),
        ("en", "Character,Pronunciation", True),
        ("es", "palabra;pronunciación", False),
        ("de", "Wort;Aussprache;Notiz", False),
    ],
)
def test_a_row_of_titles_is_no_entry(read, caplog, language, titles, warns):
    mine = read(f"{titles}\nzorb{';' if ';' in titles else ','}/zɔb/", language)
    assert list(mine) == ["zorb"] and not mine.replacements
    assert ("taken for a title" in caplog.text) == warns


@pytest.mark.parametrize("line", ["word,W ER1 D", "word,WURD", "word -> dog"])
def test_a_title_can_have_an_entry(read, line):
    assert read(line).said_for("word")


def test_no_entry_above_the_titles_is_left_out_in_silence(read, caplog):
    mine = read("cat -> dog\nRoylott ROY-lot\nword,phones")
    assert mine.said_for("cat") and "line 2" in caplog.text


def test_a_nasal_vowel_and_an_accent_between_slashes_are_ipa(read):
    assert list(read("bom bõ\nba /bá/", "pt")) == ["bom", "ba"]


def test_small_letters_are_still_ipa_but_get_a_warning(read, caplog):
    assert read("Hallo /halo/\nKöln k œ l n", "de") and not caplog.text
    assert read("Hallo halo", "de").find("Hallo") == ("h", "a1", "l", "o0")
    assert "Hallo -> halo" in caplog.text


@pytest.mark.parametrize("said", ["k œ1 l n", "k9ln", "Kœlən", "/Koeln/", "k ö l N"])
def test_bad_ipa_is_not_taken_for_words(read, said):
    with pytest.raises(UniselError, match="not an IPA symbol"):
        read(f"Köln\t{said}", "de")


def test_guessed_words_are_a_lexicon_that_changes_nothing(read):
    text = "Snarbly met Zorblott's cat. Zorblott waddled to a taf, by the TAF, with Frobnitz."
    lines = guessed_lexicon([text], ENGLISH.scan, read("Frobnitz FROB-nits"))
    assert [line.split("\t")[0] for line in lines] == ["Zorblott", "Snarbly", "# taf"]
    assert lines[0].startswith("Zorblott\tZOR-bl") and lines[0].endswith("\t# 2")
    before, after = words_of(text), words_of(text, read("\n".join(lines)))
    assert [word.phones for word in before] == [word.phones for word in after]
