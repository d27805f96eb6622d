"""NISQA-TTS (Mittag and Möller, 2020): naturalness from 1 to 5, as a model predicts it.

It learned from listeners' ratings in the Blizzard and Voice Conversion Challenges, which include
unit-selection systems, so it hears joins. Its weights are CC BY-NC-SA and must not ship.
"""

import os
from pathlib import Path

import librosa
import numpy as np
import torch
from torch.nn import functional

RATE = 16_000
_LEVEL = 10 ** (-26 / 20)
_PATCH = 15  # frames that the convolutions see at a time
_BATCH = 16  # patches; more would not stay in the processor's cache
_POOL_PADDING = {1: (0, 1), 2: (0, 0), 4: (0, 0)}  # by the layer that the pooling follows


class Naturalness:
    def __init__(self) -> None:
        data = Path(os.environ["UNISEL_DATA"])
        stored = torch.load(data / "models/nisqa_tts.tar", map_location="cpu", weights_only=True)
        self._weights = stored["model_state_dict"]
        for name, weights in self._weights.items():
            if weights.dim() == 4:
                self._weights[name] = weights.to(memory_format=torch.channels_last)
        self._lstm = torch.nn.LSTM(20, 128, bidirectional=True)
        self._lstm.load_state_dict(self._under("time_dependency.model.lstm"))

    def __call__(self, clip: np.ndarray) -> float:
        bands = librosa.feature.melspectrogram(
            y=clip * np.float32(_LEVEL / (clip.std() + 1e-9)), sr=RATE, n_fft=4096, hop_length=160,
            win_length=320, pad_mode="reflect", power=1.0, n_mels=48, fmax=8000,
        )  # fmt: skip
        levels = torch.from_numpy(librosa.amplitude_to_db(bands, amin=1e-4, top_db=80))
        patches = levels.unfold(1, _PATCH, 1).transpose(0, 1)[:, None]
        values = torch.cat([self._convolve(batch) for batch in patches.split(_BATCH)])
        frames = functional.linear(values, **self._under("cnn.model.fc_out"))
        _, (ends, _) = self._lstm(frames)
        return functional.linear(ends.flatten(), **self._under("pool.model.linear")).item()

    def _convolve(self, values: torch.Tensor) -> torch.Tensor:
        for layer in range(1, 7):
            values = values.contiguous(memory_format=torch.channels_last)
            values = functional.conv2d(values, **self._under(f"cnn.model.conv{layer}"), padding=1)
            norm = self._under(f"cnn.model.bn{layer}")
            del norm["num_batches_tracked"]
            values = functional.batch_norm(values, **norm).relu()
            if layer in _POOL_PADDING:
                values = functional.max_pool2d(values, 2, padding=_POOL_PADDING[layer])
        return values.flatten(1)

    def _under(self, prefix: str) -> dict[str, torch.Tensor]:
        named = self._weights.items()
        return {n.removeprefix(f"{prefix}."): w for n, w in named if n.startswith(f"{prefix}.")}
