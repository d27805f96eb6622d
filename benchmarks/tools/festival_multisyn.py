#!/usr/bin/env python3
"""Build and run a Festival Multisyn voice from CMU ARCTIC slt, as a peer to measure against.

    festival_multisyn.py build CORPUS OUT
    festival_multisyn.py say VOICE SENTENCES.txt OUTDIR

Needs Linux, numpy and Debian's festival, festlex-cmu, festlex-poslex, speech-tools and sox.
Cost weights and beams are Multisyn's defaults. Nothing here runs in parallel.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import tarfile
import tempfile
import time
import wave
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RATE = 16000
HELD_OUT = {f"arctic_b{n:04d}" for n in range(490, 540)}
STOPS = {"p", "t", "k", "b", "d", "g", "ch", "jh"}
VOWELS = "aa ae ah ao aw ay eh er ey ih iy ow oy uh uw".split()
# Analysis settings for a female speaker.
PITCHMARK = (
    "-min 0.00333 -max 0.0075 -def 0.006 -fill -wave_end"
    " -lx_lf 320 -lx_lo 71 -lx_hf 80 -lx_ho 71 -med_o 0"
).split()
PDA = "-L -fmin 120 -fmax 320 -shift 0.005".split()
LPC = "-coefs lpc -lpc_order 16 -preemph 0.95 -factor 3 -window_type hamming".split()

# Keep what the target cost reads, break phrases at punctuation as `say` does, and drop
# pauses under 60 ms between words. Prints one "name phone end" line per segment.
PREPARE = """
(define (break_after word)
  (let ((next (item.next word)) (punc (item.feat word "R:Token.parent.punc")))
    (cond ((not next) "BB")
          ((equal? (item.feat word "R:Token.parent.id") (item.feat next "R:Token.parent.id")) "NB")
          ((member_string punc '("." "?" ":")) "BB")
          ((member_string punc '("," ";")) "B")
          (t "NB"))))
(define (prepare name path)
  (let ((utt (utt.load nil path)))
    (mapcar (lambda (r)
              (if (not (member r '(Token Word Phrase Syllable Segment SylStructure)))
                  (utt.relation.delete utt r)))
            (utt.relationnames utt))
    (mapcar (lambda (w) (item.set_feat w "pbreak" (break_after w)))
            (utt.relation.items utt 'Word))
    (mapcar (lambda (s)
              (if (and (string-equal (item.name s) "pau")
                       (< (item.feat s "segment_duration") 0.06)
                       (not (member_string (item.feat s "p.name") '("pau" "0")))
                       (not (member_string (item.feat s "n.name") '("pau" "0"))))
                  (item.delete s)
                  (format t "%s %s %f\\n" name (item.name s) (item.feat s "end"))))
            (utt.relation.items utt 'Segment))
    (utt.set_feat utt "fileid" name)
    (utt.save utt (format nil "utt/%s.utt" name))))
"""

ANNOTATE = """
(define (annotate name features)
  (let ((path (format nil "utt/%s.utt" name)) utt)
    (set! utt (utt.load nil path))
    (mapcar (lambda (s fs)
              (item.remove_feature s "dur_factor")
              (item.remove_feature s "source_end")
              (mapcar (lambda (f) (item.set_feat s (car f) (cadr f))) fs))
            (utt.relation.items utt 'Segment) features)
    (utt.save utt path)))
"""

SPEAK = """
(define (mark label)  ; wall seconds and CPU ticks
  (let ((stat (load "/proc/self/stat" t)))
    (format t "MARK %s %f %f\\n" label (time) (+ (nth 13 stat) (nth 14 stat)))))
(mark "started")
(set! load-path (cons (path-append datadir "multisyn/") load-path))
(mapcar require '(radio_phones multisyn phrase pos postlex))
(voice_reset)
(Parameter.set 'Language 'americanenglish)
(Parameter.set 'PhoneSet 'radio)
(PhoneSet.select 'radio)
(set! token_to_words english_token_to_words)
(set! pos_lex_name "english_poslex")
(set! pos_ngram_name 'english_pos_ngram)
(set! pos_supported t)
(set! guess_pos english_guess_pos)
(setup_cmu_lex)
(lex.select "cmu")
(set! postlex_rules_hooks (list postlex_apos_s_check))
(set! postlex_vowel_reduce_cart_tree nil)
(Parameter.set 'Phrase_Method 'cart_tree)
(set! phrase_cart_tree simple_phrase_cart_tree)
(Parameter.set 'Pause_Method Classic_Pauses)
(mapcar (lambda (m) (Parameter.set m (lambda (utt) utt)))
        '(Int_Method Int_Target_Method Duration_Method))
(Param.set 'Synth_Method 'MultiSyn)
(Param.set 'unisyn.window_symmetric 0)
(set! after_synth_hooks nil)
(set! currentMultiSynVoice
      (multisyn_load_voice_modules 'slt 16000 backoff "./"
        '((("utt/" "lpc/" "lpc/" "coef/" ".utt" ".res" ".lpc" ".coef") "utts.data"))))
(utt.synth (Utterance Text "Ready."))  ; the lexicon and tagger load on first use
(set! get_units voice.getUnits)
(define (voice.getUnits voice utt) (mark "search") (get_units voice utt) (mark "found") utt)
(define (speak text path)
  (utt.save.wave (utt.synth (eval (list 'Utterance 'Text text))) path 'riff))
(mark "loaded")
"""


@dataclass
class Segment:
    phone: str
    start: float
    end: float
    cut: float  # where diphones join


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SystemExit(f"{command[0]} failed ({done.returncode}):\n{done.stderr[-2000:]}")
    return done.stdout


def quote(text: str | Path) -> str:
    """Return `text` as a Scheme string literal."""
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def festival(forms: list[str], cwd: Path) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".scm", encoding="utf-8") as script:
        script.write("\n".join(forms) + "\n")
        script.flush()
        return run("festival", "--heap", "1000000", "-b", script.name, cwd=cwd)


def write_track(path: Path, times: Floats, values: Floats) -> None:
    """Write an unevenly spaced Speech Tools track; `values` has one row per time."""
    header = (
        f"EST_File Track\nDataType binary\nByteOrder 01\nNumFrames {len(times)}\n"
        f"NumChannels {values.shape[1]}\nEqualSpace 0\nBreaksPresent true\nEST_Header_End\n"
    )
    rows = np.column_stack([times, np.ones(len(times)), values])
    path.write_bytes(header.encode() + rows.astype("<f4").tobytes())


def read_track(*command: str | Path) -> Floats:
    """Run a Speech Tools program; return its track as rows of time, voiced, channels."""
    body = run(*command, "-otype", "est").split("EST_Header_End\n")[1]
    return np.loadtxt(body.splitlines(), ndmin=2)


def frames(signal: Floats, times: Floats, width: int) -> Floats:
    """Return `width` samples centred on each time."""
    centres = np.clip(np.rint(times * RATE).astype(int), 0, len(signal) - 1)
    return np.pad(signal, width // 2)[centres[:, None] + np.arange(width)]


def mfcc_energy(signal: Floats, times: Floats) -> Floats:
    """Return 12 MFCCs and the log energy of 25 ms around each time."""
    mels = np.linspace(0, np.log1p(RATE / 2 / 700), 28)
    bins = np.log1p(np.fft.rfftfreq(512, 1 / RATE) / 700)
    bank = np.maximum(0, 1 - np.abs(bins[:, None] - mels[1:-1]) / mels[1])
    dct = np.cos(np.pi / 26 * np.outer(np.arange(26) + 0.5, np.arange(1, 13)))
    emphasised = np.append(0, signal[1:] - 0.97 * signal[:-1])
    spectra = np.abs(np.fft.rfft(frames(emphasised, times, 400) * np.hamming(400), 512))
    energy = np.log1p((frames(signal, times, 400) ** 2).sum(axis=1))
    return np.column_stack([np.log1p(spectra @ bank) @ dct, energy])


def analyse(audio: Path, segments: list[Segment], out: Path, tmp: Path) -> Floats:
    """Write LPC and residual, move each stop's cut into its closure, and return
    rows of time, MFCCs, energy and F0 (NaN if unvoiced) at every edge and cut."""
    wav, pm, lpc = tmp / "in.wav", tmp / "in.pm", out / "lpc" / f"{audio.stem}.lpc"
    run("sox", "-D", audio, "-r", str(RATE), "-c", "1", "-b", "16", wav)
    with wave.open(str(wav)) as file:
        signal = np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(float)

    marks = read_track("pitchmark", wav, *PITCHMARK)[:, 0]
    marks += (frames(signal, marks, 32).argmax(axis=1) - 16) / RATE  # to the nearest peak
    marks = np.unique(marks[(marks > 0) & (marks < len(signal) / RATE)])
    write_track(pm, marks, np.empty((len(marks), 0)))
    run("sig2fv", wav, "-pm", pm, *LPC, "-otype", "est_binary", "-o", lpc)
    residual = lpc.with_suffix(".res")
    run("sigfilter", wav, "-lpcfilter", lpc, "-inv_filter", "-otype", "riff", "-o", residual)

    for s in segments:
        if s.phone in STOPS:  # the labels mark no closures, so take the quietest moment
            inside = s.start + (s.end - s.start) * np.linspace(0.15, 0.85, 15)
            s.cut = float(inside[frames(signal, inside, 160).var(axis=1).argmin()])
    times = np.unique([t for s in segments for t in (s.start, s.cut, s.end)])
    pitch = read_track("pda", wav, *PDA)
    f0 = pitch[np.abs(pitch[:, 0] - times[:, None]).argmin(axis=1), 2]
    return np.column_stack([times, mfcc_energy(signal, times), np.where(f0 > 0, f0, np.nan)])


def write_join_coefficients(tracks: dict[str, Floats], out: Path) -> None:
    """Map each channel's mean +-2 deviations to 0..1; Multisyn reads F0 = -1 as unvoiced."""
    pooled = np.vstack(list(tracks.values()))[:, 1:]
    mean, deviation = np.nanmean(pooled, axis=0), np.nanstd(pooled, axis=0)
    for name, track in tracks.items():
        values = np.nan_to_num(0.5 + (track[:, 1:] - mean) / (4 * deviation), nan=-1.0)
        write_track(out / "coef" / f"{name}.coef", track[:, 0], values)


def annotate(labels: dict[str, list[Segment]], out: Path) -> None:
    """Store start times, closures and duration outliers in the utterances."""
    lengths = defaultdict(list)
    for segments in labels.values():
        for s in segments:
            lengths[s.phone].append(np.log(s.end - s.start))
    usual = {phone: np.mean(x) + np.std(x) * np.array([-2, 3]) for phone, x in lengths.items()}

    def features(s: Segment) -> str:
        low, high = usual[s.phone]
        odd = s.phone != "pau" and not low <= np.log(s.end - s.start) <= high
        closure = f"(cl_end {s.cut:.6f})" if s.phone in STOPS else ""
        return f"((start {s.start:.6f}){closure}{'(bad_dur outlier)' if odd else ''})"

    calls = [f"(annotate {quote(n)} '({''.join(map(features, s))}))" for n, s in labels.items()]
    festival([ANNOTATE, *calls], out)


def build(corpus: Path, out: Path) -> dict[str, float]:
    began = time.perf_counter()
    prompts = (corpus / "etc" / "txt.done.data").read_text(encoding="utf-8")
    names = [n for n in re.findall(r"^\(\s*(\w+)\s", prompts, re.MULTILINE) if n not in HELD_OUT]
    audio = {p.stem: p for kind in ("flac", "wav") for p in corpus.glob(f"wav/*.{kind}")}
    if missing := [n for n in names if n not in audio]:
        raise SystemExit(f"{len(missing)} prompts have no recording, such as {missing[0]}")
    for folder in ("utt", "lpc", "coef"):
        (out / folder).mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:
        tmp = Path(scratch)
        for path in corpus.glob("festival/utts/*.utt"):  # as in ARCTIC's own archive
            (tmp / path.name).write_bytes(path.read_bytes())
        for path in corpus.glob("utts.tar.xz"):
            with tarfile.open(path) as archive:
                for member in archive:
                    if member.isfile() and (file := archive.extractfile(member)):
                        (tmp / Path(member.name).name).write_bytes(file.read())
        calls = [f"(prepare {quote(n)} {quote(tmp / f'{n}.utt')})" for n in names]
        labels: dict[str, list[Segment]] = {n: [] for n in names}
        for line in festival([PREPARE, *calls], out).splitlines():
            name, phone, end = line.split()
            start = labels[name][-1].end if labels[name] else 0.0
            labels[name].append(Segment(phone, start, float(end), (start + float(end)) / 2))
        tracks = {n: analyse(audio[n], labels[n], out, tmp) for n in names}

    write_join_coefficients(tracks, out)
    annotate(labels, out)
    (out / "utts.data").write_text("".join(f"( {n} )\n" for n in names))
    return {
        "utterances": len(names),
        "diphones": sum(len(s) - 1 for s in labels.values()),
        "build_s": time.perf_counter() - began,
        "build_cpu_s": sum(os.times()[:4]),
        "voice_mb": sum(p.stat().st_size for p in out.rglob("*") if p.is_file()) / 1e6,
    }


def say(voice: Path, sentences: Path, out: Path) -> dict[str, float]:
    """Speak each non-blank line. `select` is the part of `synth` inside voice.getUnits:
    target costs, the Viterbi search and reading the chosen units from disk."""
    lines = [x for x in sentences.read_text(encoding="utf-8").splitlines() if x.strip()]
    out.mkdir(parents=True, exist_ok=True)
    paths = [out.resolve() / f"{i:04d}.wav" for i in range(len(lines))]
    backoff = f"(set! backoff '({''.join(f'({v} ax)' for v in VOWELS)} (_ pau)))"
    calls = [f"(speak {quote(x)} {quote(p)})" for x, p in zip(lines, paths, strict=True)]
    began = time.perf_counter()
    log = festival([backoff, SPEAK, *calls, '(mark "done")'], voice)
    process_s = time.perf_counter() - began

    clock: dict[str, Floats] = defaultdict(lambda: np.zeros(2))  # summed wall and CPU seconds
    for label, wall, ticks in re.findall(r"^MARK (\w+) (\S+) (\S+)$", log, re.MULTILINE):
        clock[label] += (float(wall), float(ticks) / os.sysconf("SC_CLK_TCK"))
    report: dict[str, float] = {"sentences": len(lines), "process_s": process_s}
    report["load_s"], report["load_cpu_s"] = clock["loaded"] - clock["started"]
    report["synth_s"], report["synth_cpu_s"] = clock["done"] - clock["loaded"]
    report["select_s"], report["select_cpu_s"] = clock["found"] - clock["search"]
    report["audio_s"] = 0.0
    for path in paths:
        with wave.open(str(path)) as file:
            report["audio_s"] += file.getnframes() / file.getframerate()
    report["peak_rss_mb"] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description="Festival Multisyn on CMU ARCTIC slt.")
    commands = parser.add_subparsers(required=True, metavar="{build,say}")
    for action, arguments in ((build, "corpus out"), (say, "voice sentences out")):
        command = commands.add_parser(action.__name__)
        command.set_defaults(action=action)
        for name in arguments.split():
            command.add_argument(name, type=Path)
    options = vars(parser.parse_args())
    report = options.pop("action")(**options)
    print(json.dumps({key: round(value, 3) for key, value in report.items()}))


if __name__ == "__main__":
    main()
