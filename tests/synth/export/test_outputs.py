import html
import json
import re
from dataclasses import replace

import matplotlib.image
import numpy as np
import pytest
import soundfile
import soxr
import webvtt
from praatio import textgrid

from synth import Synthesizer, UniselError
from synth.selection.bans import banned_units, read_bans

TEXT = 'Dr. Lee paid $12.50, "in cash." Then she left!'


@pytest.mark.parametrize("rate", [None, 8000, 48_000])
@pytest.mark.parametrize(
    ("suffix", "codec"),
    {
        "wav": "PCM_16",
        "FLAC": "PCM_16",
        "ogg": "VORBIS",
        "opus": "OPUS",
        "mp3": "MPEG_LAYER_III",
    }.items(),
)
def test_each_format_holds_the_speech(say, tts, suffix, codec, rate):
    say(TEXT, "-o", f"a.{suffix}", *(("--sample-rate", rate) if rate else ()))
    audio, found = soundfile.read(f"a.{suffix}")
    assert (soundfile.info(f"a.{suffix}").subtype, found) == (codec, rate or tts.sample_rate)
    right = soxr.resample(tts.synthesize(TEXT).audio, tts.sample_rate, found)
    # FFmpeg pads an MP3's last frame, if it is nearly empty, to 47 samples.
    assert 0 <= len(audio) - len(right) < (47 if suffix == "mp3" else 1)
    audio = audio[: len(right)]
    assert np.corrcoef(audio, right)[0, 1] > (0.9999 if codec == "PCM_16" else 0.9)


def test_json_places_words_in_the_input_and_units_in_their_recordings(say, tts, tmp_path):
    say(TEXT, "-o", "a.wav", "--timings", "a.json", "--speed", 1.3)
    timings = json.loads((tmp_path / "a.json").read_text())
    assert timings["duration"] == pytest.approx(soundfile.info("a.wav").duration)
    written = dict.fromkeys(TEXT[slice(*word["span"])] for word in timings["words"])
    assert list(written) == "Dr. Lee paid $12.50 in cash Then she left".split()
    for rows in (timings["phones"], timings["units"]):
        assert [row["start"] for row in rows] == [0, *(row["end"] for row in rows[:-1])]
    lee = timings["words"][1]
    assert [p["phone"] for p in timings["phones"] if lee["start"] <= p["start"] < lee["end"]] == [
        "L",
        "IY1",
    ]
    recordings = {recording.name: recording for recording in tts.voice.recordings()}
    for unit in timings["units"]:
        source = recordings[unit["recording"]]
        middle = (unit["source_start"] + unit["source_end"]) / 2 * tts.sample_rate
        phones = [phone for word in source.words for phone in word.phones]
        assert phones[np.searchsorted(source.ends, middle)][:2] == unit["phone"][:2]
        assert unit["target_cost"] > 0
        assert unit["joined"] == (unit["join_cost"] > 0)


def test_textgrid_is_read_by_another_library(tts, tmp_path):
    markup = "<speak>One <mark name='a'/><mark name='é'/>two. Three.</speak>"
    speech = tts.synthesize(markup, ssml=True)
    speech.save_timings(tmp_path / "a.TextGrid")
    grid = textgrid.openTextgrid(tmp_path / "a.TextGrid", False, reportingMode="error")
    words, phones, marks = (tier.entries for tier in grid.tiers)
    assert (grid.tierNames, grid.maxTimestamp) == (
        ("words", "phones", "marks"),
        speech.timeline.seconds,
    )
    assert [(w.label, w.start, w.end) for w in words] == [word[:3] for word in speech.words]
    assert [phone.label for phone in phones][-3:] == ["TH", "R", "IY1"]
    assert [tuple(mark) for mark in marks] == [(speech.words[1].start, "a é")]


@pytest.mark.parametrize(("suffix", "read"), [("srt", webvtt.from_srt), ("vtt", webvtt.read)])
def test_subtitles_show_the_text_as_written(tts, tmp_path, suffix, read):
    def cues(text, **options):
        tts.synthesize(text).save_timings(path := tmp_path / f"a.{suffix}", **options)
        return read(str(path)).captions

    first, second = cues(TEXT)
    assert (first.text, second.text) == ('Dr. Lee paid $12.50, "in cash."', "Then she left!")
    assert second.start == f"00:00:{tts.synthesize(TEXT).words[-3].start:06.3f}"
    assert [cue.text for cue in cues(TEXT, word_cues=True)] == TEXT.split()
    long = cues("and on it goes " * 30)
    assert " ".join(cue.text for cue in long).split() == ("and on it goes " * 30).split()
    assert all(len(cue.lines) <= 2 and max(map(len, cue.lines)) <= 42 for cue in long)

    assert cues("a <b>b</b> c")[0].text.split() == ["a", "b", "c"]  # HTML is not said, or shown
    hostile = r"a <v Ann>b</v> & 00:00:01,000 --> {\an8} c"
    raw = " ".join(" ".join(cue.lines) for cue in cues(hostile))
    assert not re.search(r"<[/v]|-->|\{\\" if suffix == "srt" else "[<>]", raw)
    assert html.unescape(raw).replace("\u2060", "") == hostile


def test_lines_get_their_own_extras_in_any_process(start_unisel, tts, tmp_path):
    (lines := tmp_path / "lines").write_text("<speak>One.</speak>\n<speak>Two.</speak>\n")
    options = ("--ssml", "--timings", "srt", "--format", "flac", "--convert", "john", "--jobs", 2)
    start_unisel(
        "say", "--voice", tts.voice.folder, "--lines", lines, "--out-dir", tmp_path, *options
    ).communicate()
    assert "Two." in (tmp_path / "0001.srt").read_text()
    right = Synthesizer(tts.voice.folder, convert="john").synthesize("Two.").audio
    np.testing.assert_allclose(soundfile.read(tmp_path / "0001.flac")[0], right, atol=1e-4)


def test_a_plot_has_a_row_for_every_six_seconds_and_takes_any_word(say):
    say(
        "--ssml",
        "<speak><phoneme ph='a'>$\\no{$ 東</phoneme></speak>",
        "-o",
        "a.wav",
        "--plot",
        "a.png",
    )
    errors = say("This goes on and on. " * 40, "-o", "a.wav", "--plot", "b.png")[2]
    short, long = (matplotlib.image.imread(name).shape[0] for name in ("a.png", "b.png"))
    assert 4 < long / short < 5
    assert "first 30 s" in errors


def test_banned_units_are_done_without(say, tts, tmp_path):
    used = {(unit.recording, unit.source_start) for unit in tts.synthesize(TEXT).units}
    (tmp_path / "bans").write_text("".join(f"{name} {time:.3f}\n" for name, time in used))
    assert say(TEXT, "--ban", "bans", "-o", "a.wav", "--timings", "a.json") == (0, "", "")
    units = json.loads((tmp_path / "a.json").read_text())["units"]
    again = {(unit["recording"], round(unit["source_start"], 3)) for unit in units}
    assert not again & {(name, round(time, 3)) for name, time in used}


def test_a_sound_with_every_unit_banned_is_still_spoken_with_a_warning(tts, caplog):
    bans = []
    while not caplog.text:
        unit = Synthesizer(tts.voice.folder, bans=bans).synthesize("Oy.").units[1]
        bans.append((unit.recording, unit.source_start))
    assert bans[-1] in bans[:-1]
    assert "banned unit was used" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        '"take 1, b" 1.5',
        '\ufeff# mine\r\nMy bans\r\n\r\nRecording,Time\r\n"take 1, b",1.5,\r\n,,\r\n',
        "take 1, b;1,5",
        'Note,Time,Recording\n"a click, twice",1.5,"take 1, b"\n,,\n',
        "  take 1, b\t1.50 s # clicks",
    ],
)
def test_bans_as_people_type_them(tmp_path, text):
    (tmp_path / "bans").write_bytes(text.encode())
    assert read_bans(tmp_path / "bans") == [("take 1, b", 1.5)]


def test_a_ban_must_lie_in_the_voice(tts):
    for ban, cause in ((("other", 1), "another voice"), ((tts.voice.names[0], 99), "outside")):
        with pytest.raises(UniselError, match=cause):
            Synthesizer(tts.voice.folder, bans=[ban])


def test_a_ban_finds_a_name_that_a_spreadsheet_made_a_number(voice):
    numbered = replace(voice, names=[f"{n:04d}" for n in range(len(voice.names))])
    assert banned_units(numbered, [("7", 1)]) == banned_units(voice, [(voice.names[7], 1)])
