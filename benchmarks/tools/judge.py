"""Score synthetic speech with public models that the engine never sees.

    judge speech SENTENCES.txt WAVDIR [WAVDIR ...]   one JSON line per folder
    judge speaker WAVDIR --like NAME=DIR [--like NAME=DIR ...]

`speech` pairs line N of SENTENCES.txt with the Nth audio file in name order and prints
  wer          word error rate, %, of wav2vec2-base-960h (no language model, so strict)
  wer_whisper  the same with whisper-base (only with --whisper)
  mos          mean Distill-MOS, 1 to 5: a model's prediction, not a listening test
`speaker` prints the mean cosine between the GE2E embedding (Resemblyzer) of each file and
each named speaker, and the share of files that lie nearest to each.
"""

import argparse
import contextlib
import json
import sys
import types
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch

RATE = 16_000
Clips = list[np.ndarray]


def load(folder: Path, most: int | None = None) -> Clips:
    """Read a folder's audio in name order, as 16 kHz mono at one peak level."""
    clips = []
    for path in sorted(p for p in folder.iterdir() if p.suffix in {".wav", ".flac"})[:most]:
        audio, rate = soundfile.read(path, dtype="float32", always_2d=True)
        audio = soxr.resample(audio.mean(axis=1), rate, RATE)
        clips.append(0.7 * audio / max(float(np.abs(audio).max()), 1e-4))
    if not clips:
        sys.exit(f"no .wav or .flac files in {folder}")
    return clips


def word_error_rate(model: str, sentences: list[str], clips: Clips, verbose: bool) -> float:
    import jiwer
    import transformers
    from whisper_normalizer.english import EnglishTextNormalizer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    listen = transformers.pipeline("automatic-speech-recognition", model=model)
    options = {"generate_kwargs": {"language": "en", "num_beams": 1}} if "whisper" in model else {}
    normalize = EnglishTextNormalizer()
    said = [normalize(sentence) for sentence in sentences]
    heard = [normalize(listen(np.pad(clip, RATE // 5), **options)["text"]) for clip in clips]
    for one, other in zip(said, heard, strict=True):
        if verbose and one != other:
            print(f"said  {one}\nheard {other}", file=sys.stderr)
    return round(100 * jiwer.wer(said, heard), 1)


def predicted_mos(clips: Clips) -> float:
    # distillmos imports torchaudio for its own command line only.
    sys.modules["torchaudio"] = types.ModuleType("torchaudio")
    import distillmos

    del sys.modules["torchaudio"]
    with contextlib.redirect_stdout(None):
        model = distillmos.ConvTransformerSQAModel().eval()
    return round(float(np.mean([model(torch.from_numpy(clip)[None]).item() for clip in clips])), 2)


def judge_speech(args: argparse.Namespace) -> None:
    sentences = args.sentences.read_text(encoding="utf-8").splitlines()
    for folder in args.folders:
        clips = load(folder)
        if len(clips) != len(sentences):
            sys.exit(f"{folder} has {len(clips)} audio files for {len(sentences)} sentences")
        scores = {
            "wer": word_error_rate("facebook/wav2vec2-base-960h", sentences, clips, args.verbose)
        }
        if args.whisper:
            scores["wer_whisper"] = word_error_rate(
                "openai/whisper-base", sentences, clips, args.verbose
            )
        print(
            json.dumps({"folder": str(folder), **scores, "mos": predicted_mos(clips)}), flush=True
        )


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
    print(
        json.dumps(
            {
                "folder": str(args.folder),
                "cosine": {
                    name: round(float(cosines[:, i].mean()), 3) for i, name in enumerate(folders)
                },
                "nearest": {
                    name: round(float((nearest == i).mean()), 2) for i, name in enumerate(folders)
                },
            }
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    speech = commands.add_parser("speech")
    speech.add_argument("sentences", type=Path)
    speech.add_argument("folders", type=Path, nargs="+")
    speech.add_argument("--whisper", action="store_true", help="also score with whisper-base")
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
