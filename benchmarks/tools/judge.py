"""Score synthetic speech with public models that the engine never sees.

    judge speech SENTENCES.txt WAVDIR [WAVDIR ...]   one JSON line per folder
    judge speaker WAVDIR --like NAME=DIR [--like NAME=DIR ...]

`speech` pairs line N of SENTENCES.txt with the Nth audio file in name order and prints
  wer          word error rate, %, of wav2vec2-base-960h (no language model, so strict)
  doubt        root of wav2vec2's CTC loss on the sentence; steadier than wer
  natural      mean NISQA-TTS naturalness, 1 to 5; it hears joins. Compare within one speaker.
  mos          mean Distill-MOS, 1 to 5; it hears noise and distortion, but hardly joins
  cer          with --language, in place of wer: character error rate, %, of whisper-small
  margin       half the width of each figure's 95% interval, over sentences
  change       from the first folder, sentence by sentence: [difference, margin]
`natural` and `mos` are models' predictions, not a listening test.

`speaker` prints the mean cosine between the GE2E embedding (Resemblyzer) of each file and
each named speaker, and the share of files that lie nearest to each.
"""

import argparse
import contextlib
import json
import re
import sys
import types
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch

RATE = 16_000
#: Gives a clip's score and its weight in the mean, from the clip and its sentence.
Measure = Callable[[np.ndarray, str], tuple[float, float]]


def load(folder: Path, most: int | None = None) -> list[np.ndarray]:
    """Read a folder's audio in name order, as 16 kHz mono at one peak level."""
    clips = []
    for path in sorted(p for p in folder.iterdir() if p.suffix in {".wav", ".flac", ".ogg"})[:most]:
        audio, rate = soundfile.read(path, dtype="float32", always_2d=True)
        audio = soxr.resample(audio.mean(axis=1), rate, RATE)
        clips.append(0.7 * audio / max(float(np.abs(audio).max()), 1e-4))
    if not clips:
        sys.exit(f"no .wav, .flac or .ogg files in {folder}")
    return clips


def error_rate(model: str, language: str, verbose: bool) -> Measure:
    """Count wrong words in English, and wrong letters in any other language."""
    import jiwer
    import transformers
    from whisper_normalizer.basic import BasicTextNormalizer
    from whisper_normalizer.english import EnglishTextNormalizer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    listen = transformers.pipeline("automatic-speech-recognition", model=model)
    settings = {"language": language, "num_beams": 1, "max_new_tokens": 120}
    options = {"generate_kwargs": settings} if "whisper" in model else {}
    english = language == "en"
    normalize = EnglishTextNormalizer() if english else BasicTextNormalizer()

    def measure(clip: np.ndarray, sentence: str) -> tuple[float, float]:
        said = normalize(sentence).strip()
        heard = normalize(listen(np.pad(clip, RATE // 5), **options)["text"]).strip()
        if verbose and said != heard:
            print(f"said  {said}\nheard {heard}", file=sys.stderr)
        if english:
            return 100 * jiwer.wer(said, heard), len(said.split())
        said, heard = said.replace(" ", ""), heard.replace(" ", "")
        return 100 * min(jiwer.cer(said, heard), 1), len(said)  # Whisper can run on and on

    return measure


def doubt() -> Measure:
    import transformers

    transformers.logging.set_verbosity_error()
    name = "facebook/wav2vec2-base-960h"
    model = transformers.Wav2Vec2ForCTC.from_pretrained(name, ctc_loss_reduction="sum").eval()
    letters = transformers.AutoTokenizer.from_pretrained(name).get_vocab()

    def measure(clip: np.ndarray, sentence: str) -> tuple[float, float]:
        text = "".join(f"{word}|" for word in re.findall("[A-Z']+", sentence.upper()))
        labels = torch.tensor([[letters[letter] for letter in text]])
        padded = torch.from_numpy(np.pad(clip, RATE // 5))
        standard = (padded - padded.mean()) / padded.std()
        return model(standard[None], labels=labels).loss.item() ** 0.5, 1

    return measure


def distill_mos() -> Measure:
    # distillmos imports torchaudio for its own command line only.
    sys.modules["torchaudio"] = types.ModuleType("torchaudio")
    import distillmos

    del sys.modules["torchaudio"]
    with contextlib.redirect_stdout(None):
        model = distillmos.ConvTransformerSQAModel().eval()
    return lambda clip, _: (model(torch.from_numpy(clip)[None]).item(), 1)


def naturalness() -> Measure:
    from naturalness import Naturalness

    model = Naturalness()
    return lambda clip, _: (model(clip), 1)


def mean_and_margin(scores: np.ndarray, weights: np.ndarray) -> list[float]:
    mean = np.average(scores, weights=weights)
    error = np.linalg.norm(weights * (scores - mean)) / weights.sum()
    return [round(float(mean), 3), round(float(1.96 * error), 3)]


def judge_speech(args: argparse.Namespace) -> None:
    makers: dict[str, Callable[[], Measure]] = {
        "wer": lambda: error_rate("facebook/wav2vec2-base-960h", "en", args.verbose),
        "cer": lambda: error_rate("openai/whisper-small", args.language, args.verbose),
        "doubt": doubt,
        "natural": naturalness,
        "mos": distill_mos,
    }
    usual = ["wer" if args.language == "en" else "cer", "doubt", "natural", "mos"]
    measures = {name: makers[name]() for name in args.only or usual}
    sentences = args.sentences.read_text(encoding="utf-8").splitlines()
    first: dict[str, np.ndarray] = {}
    for folder in args.folders:
        clips = load(folder)
        if len(clips) != len(sentences):
            sys.exit(f"{folder} has {len(clips)} audio files for {len(sentences)} sentences")
        figures, margins, changes, each = {}, {}, {}, {}
        for name, measure in measures.items():
            scores, weights = np.array(list(map(measure, clips, sentences, strict=True))).T
            figures[name], margins[name] = mean_and_margin(scores, weights)
            each[name] = scores.round(4).tolist()
            if first.setdefault(name, scores) is not scores:
                changes[name] = mean_and_margin(scores - first[name], weights)
        line = {"folder": str(folder), **figures, "margin": margins, "change": changes}
        print(json.dumps(line | {"each": each} if args.each else line), flush=True)


def judge_speaker(args: argparse.Namespace) -> None:
    from resemblyzer import VoiceEncoder, preprocess_wav

    encoder = VoiceEncoder("cpu", verbose=False)
    folders = dict(like.split("=", 1) for like in args.like)
    speakers = [
        encoder.embed_speaker([preprocess_wav(c) for c in load(Path(f), 20)])
        for f in folders.values()
    ]
    cosines = (
        np.array([encoder.embed_utterance(preprocess_wav(c)) for c in load(args.folder)])
        @ np.array(speakers).T
    )
    nearest = cosines.argmax(axis=1)
    means = {name: round(float(cosines[:, i].mean()), 3) for i, name in enumerate(folders)}
    shares = {name: round(float((nearest == i).mean()), 2) for i, name in enumerate(folders)}
    print(json.dumps({"folder": str(args.folder), "cosine": means, "nearest": shares}))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    speech = commands.add_parser("speech")
    speech.add_argument("sentences", type=Path)
    speech.add_argument("folders", type=Path, nargs="+")
    speech.add_argument("--language", default="en", help="a two-letter code, such as de")
    speech.add_argument(
        "--only",
        action="append",
        choices=["wer", "cer", "doubt", "natural", "mos"],
        help="give just this figure; may be repeated",
    )
    speech.add_argument("--each", action="store_true", help="also give each sentence's scores")
    speech.add_argument("--verbose", action="store_true", help="show each misheard sentence")
    speech.set_defaults(run=judge_speech)
    speaker = commands.add_parser("speaker")
    speaker.add_argument("folder", type=Path)
    speaker.add_argument("--like", action="append", required=True, metavar="NAME=DIR")
    speaker.set_defaults(run=judge_speaker)
    args = parser.parse_args()
    with torch.inference_mode():
        args.run(args)


if __name__ == "__main__":
    main()
