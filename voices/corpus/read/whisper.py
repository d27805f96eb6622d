"""Speech to text with Whisper, which is an optional extra."""

from collections.abc import Callable

from costs.common.arrays import Array
from costs.common.errors import UniselError, needs_extra
from voices.language.codes import for_whisper

DEFAULT_MODEL = "openai/whisper-small"
RATE = 16_000
LONGEST_WINDOW = 28  # seconds; Whisper hears up to 30 at once
_MOST_TOKENS = 220  # more than anyone says in a window; Whisper sometimes repeats itself for ever


def load_whisper(name: str, code: str) -> Callable[[Array], str]:
    """Load a model from the Hugging Face hub or a folder. `code` is the language to hear."""
    with needs_extra("transcribe", "transcribing"):
        import torch
        from transformers import WhisperForConditionalGeneration, WhisperProcessor
        from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        processor = WhisperProcessor.from_pretrained(name)
        model = WhisperForConditionalGeneration.from_pretrained(
            name, use_safetensors=True, dtype=torch.float32
        )
    except Exception as error:  # the hub's client and the loaders have many kinds
        cause = str(error).partition("\n")[0]
        raise UniselError(
            f"cannot load the Whisper model {name} ({cause}): check its name and the network"
        ) from None
    multilingual = getattr(model.generation_config, "is_multilingual", False)
    own_code = for_whisper(code)
    if f"<|{own_code}|>" not in (
        model.generation_config.lang_to_id if multilingual else ["<|en|>"]
    ):
        raise UniselError(f"the Whisper model {name} does not know --language {code}")
    task = {"language": own_code, "task": "transcribe"} if multilingual else {}

    def transcribe(audio: Array) -> str:
        heard = processor(audio, sampling_rate=RATE, return_tensors="pt")
        tokens = model.generate(heard.input_features, max_new_tokens=_MOST_TOKENS, **task)
        return processor.batch_decode(tokens, skip_special_tokens=True)[0]

    return transcribe
