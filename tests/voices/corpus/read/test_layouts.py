import unicodedata

import pytest

from costs.common.errors import UniselError
from voices.corpus.read.label_files import read_phones
from voices.corpus.read.layouts import read_corpus

TEXTS = {"a 1": 'She said "no, never.', "café": "Second one; done."}
PHONES = [("sil", 0.1), ("HH", 0.2), ("AY1", 0.3), ("", 0.4)]


def corpus(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_corpus(folder)


def grid(short, words="hi"):
    """A TextGrid as Praat writes it, with a point tier among the others."""
    rows = [("xmin", 0), ("xmax", 0.4), ("tiers?", "<exists>"), ("size", 3), ("item []:", None)]
    tiers = {
        "bells": None,
        "Ann - words": [("", 0.1), (words, 0.3), ("sp", 0.4)],
        "Ann - phones": PHONES,
    }
    for number, (name, labels) in enumerate(tiers.items(), start=1):
        kind = '"IntervalTier"' if labels else '"TextTier"'
        rows += [(f"item [{number}]:", None), ("class", kind), ("name", f'"{name}"')]
        rows += [("xmin", 0), ("xmax", 0.4)]
        if not labels:
            rows += [("points: size", 1), ("points [1]:", None), ("number", 0.2), ("mark", '"é"')]
            continue
        rows.append(("intervals: size", len(labels)))
        for i, (label, end) in enumerate(labels):
            rows += [(f"intervals [{i + 1}]:", None), ("xmin", labels[i - 1][1] if i else 0)]
            rows += [("xmax", end), ("text", f'"{label}"')]
    long = [
        key if v is None else f"{key} {v}" if "?" in key else f"{key} = {v} " for key, v in rows
    ]
    lines = [str(value) for _, value in rows if value is not None] if short else long
    return 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "metadata",
    [
        'a 1|She said "no, never.\ncafé|Second one; done.\n',
        'a 1|"She said ""no, never."\ncafé|Second one; done.\n',
        'a 1|raw|She said "no, never.\r\n\r\ncafé|Second one; done.|\r\n',
        '\ufeffID|Transcription\nwavs/a 1.WAV|She said "no, never.\nCAFÉ.mp3 | Second one; done.',
        'My set\n\ntext|file|speaker\nShe said "no, never.|a 1|x\nSecond one; done.|café|x\n',
        'name,text\na 1,"She said ""no, never."\ncafé,Second one; done.\n,\n',
        'a 1,She said "no, never.\ncafé,Second one; done.\n',
        'sep=,\nname,text\na 1,"She said\n""no, never."\ncafé,"Second one;\ndone."\n',
        'a 1;"She said ""no, never."\ncafé;"Second one; done."\n',
        'a 1\tShe said "no, never.\ncafé\tSecond one; done.\n',
    ],
)
def test_ljspeech_metadata_as_people_save_it(tmp_path, metadata):
    audio = {"wavs/a 1.WAV": "", unicodedata.normalize("NFD", "wavs/café.mp3"): ""}
    found = corpus(tmp_path, {"Metadata.csv": metadata, "wavs/._a 1.WAV": "", **audio})
    assert found.left_out == {}
    assert sorted(entry.text for entry in found.entries) == sorted(TEXTS.values())


def test_transcripts_beside_the_audio_in_nested_folders(tmp_path):
    files = {
        "one/1.flac": "",
        "one/1.txt": "First.\n",
        "two/deep/1.ogg": "",
        "two/deep/1.LAB": "Second.",
    }
    files |= {"two/lone.wav": "", "two/orphan.txt": "Third.", "README.txt": "", "LICENSE": ""}
    found = corpus(tmp_path, files)
    entries = [(entry.name, entry.text, entry.labels) for entry in found.entries]
    assert entries == [("one/1", "First.", None), ("two/deep/1", "Second.", None)]
    assert found.left_out == {"lone": "it has no transcript", "orphan": "it has no audio file"}
    assert found.licences == [tmp_path / "LICENSE"]
    assert [entry.name for entry in read_corpus(tmp_path, ["two/*", "lone"]).entries] == ["one/1"]


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_textgrid_gives_the_transcript_and_the_labels(tmp_path, short, encoding):
    files = {
        "audio/x.wav": "",
        "aligned/x.TextGrid": grid(short).replace("\n", "\r\n").encode(encoding),
    }
    (entry,) = corpus(tmp_path, files).entries
    assert entry.text == "hi"
    assert read_phones(entry.labels, None)[1::2] == PHONES


def test_a_written_transcript_is_preferred_for_its_punctuation(tmp_path):
    (entry,) = corpus(tmp_path, {"x.wav": "", "x.lab": "Hi!", "x.TextGrid": grid(False)}).entries
    assert (entry.text, entry.labels.name) == ("Hi!", "x.TextGrid")


def test_another_encoding_is_named_and_can_be_given(tmp_path):
    found = corpus(tmp_path, {"x.wav": "", "x.txt": "Café".encode("cp1252")})
    assert "--encoding" in found.left_out["x"]
    assert read_corpus(tmp_path, encoding="cp1252").entries[0].text == "Café"


def test_an_ambiguous_name_is_not_guessed(tmp_path):
    found = corpus(
        tmp_path,
        {
            "metadata.csv": "1|One.\nb/2|Two.",
            "a/1.wav": "",
            "b/1.wav": "",
            "a/2.wav": "",
            "b/2.wav": "",
        },
    )
    assert "could be any of" in found.left_out["1"]
    assert [entry.audio for entry in found.entries] == [tmp_path / "b/2.wav"]


def test_a_corpus_is_found_further_down_unless_there_are_several(tmp_path):
    assert corpus(tmp_path, {"x/a/metadata.csv": "1|One.", "x/a/wavs/1.wav": ""}).entries
    with pytest.raises(UniselError, match="several corpora"):
        corpus(tmp_path, {"x/b/metadata.csv": "1|Two.", "x/b/wavs/1.wav": ""})


def texts(folder, metadata, stems):
    found = corpus(folder, {"metadata.csv": metadata, **{f"wavs/{s}.wav": "" for s in stems}})
    return {entry.name: entry.text for entry in found.entries}, found.left_out


def test_a_name_that_a_spreadsheet_made_a_number_finds_its_file(tmp_path):
    metadata = "0,Zero.\n1,One.\n2,Two.\n3,Three.\n4,Odd.\n0004,Four.\n2.02401E+13,Long."
    found, left_out = texts(tmp_path, metadata, ["0000", "0001", "2", "03", "003", "0004"])
    assert found == {"0000": "Zero.", "0001": "One.", "2": "Two.", "0004": "Four."}
    assert "spreadsheet seems to have made a number of 003 or 03" in left_out["3"]
    assert "spreadsheet" in left_out["2.02401E+13"]
    assert left_out["4"] == "it has no audio file"


@pytest.mark.parametrize(
    "metadata",
    [
        "a|Ann paid two dollars.|ann\nb|Yes.|ann",
        "a|Ann paid two dollars.|Ann Lee\nb|Yes.|Bo",
        "a|Ann paid two dollars.|0\nb|Yes.|1",
        "a,Ann paid two dollars.,ann\nb,Yes.,ann",
        "a|ann|Ann paid two dollars.\nb|ann|Yes.",
        "a|0|Ann paid two dollars.\nb|1|Yes.",
        "a|Ann paid $2.|Ann paid two dollars.\nb|Yes.|Yes.",
    ],
)
def test_a_speaker_is_not_taken_for_the_transcript(tmp_path, metadata):
    assert texts(tmp_path, metadata, "ab") == ({"a": "Ann paid two dollars.", "b": "Yes."}, {})


@pytest.mark.parametrize("metadata", ["a|Yes.|Ann\nb|No.|Bo", "a,Well, I think so.\nb,No, never."])
def test_columns_that_cannot_be_told_apart_need_titles(tmp_path, metadata):
    with pytest.raises(UniselError, match="line of titles"):
        texts(tmp_path, metadata, "ab")


@pytest.mark.parametrize("separator", "|,")
def test_unpaired_quotation_marks_do_not_join_rows(tmp_path, separator):
    found, _ = texts(tmp_path, 'a|"One\nb|two"\n'.replace("|", separator), "ab")
    assert [text.strip('"') for text in found.values()] == ["One", "two"]
