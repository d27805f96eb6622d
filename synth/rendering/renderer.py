"""The stages that turn chosen units into sound."""

import numpy as np

from costs.common.progress import Progress
from synth.conversions.models import voice_cepstra
from synth.rendering import delivery, mending, prosody, waveform
from synth.rendering.room_tone import CLEARANCE_SECONDS, room_tone
from synth.selection.weights import Weights
from synth.speech import Speech
from synth.timeline import Timeline
from synth.utterance import Sources, StepDone, Utterance, untimed
from vc import Converter
from voices.store.units import END, HALVES, START, VOICING
from voices.store.voice import Voice


class Renderer:
    def __init__(
        self, voice: Voice, weights: Weights, converter: Converter | None, progress: Progress
    ) -> None:
        self._voice, self._weights, self._converter = voice, weights, converter
        self._room_tone = room_tone(voice)
        self._room_level = float(self._room_tone.std())
        if converter:
            self._cepstra = voice_cepstra(voice, progress)

    def render(self, utterance: Utterance, done: StepDone = untimed) -> Speech:
        """Each stage changes the utterance's audio, and keeps its offsets true."""
        self._join(utterance)
        done("join")
        self._shape(utterance)
        done("shape")
        self._convert(utterance)
        done("convert")
        delivery.deliver(utterance, self._voice.sample_rate, self._room_tone)
        done("deliver")
        audio = utterance.audio
        # A book's timeline must not hold on to these.
        del utterance.audio, utterance.targets, utterance.tune, utterance.fades
        return Speech(audio, Timeline(self._voice.sample_rate, [utterance]))

    def _join(self, utterance: Utterance) -> None:
        """Cut the units from the recordings, join them, and set the pauses between them."""
        voice, units = self._voice, utterance.selection.units
        starts, ends = voice.unit_starts[units], voice.unit_starts[units + 1]
        # A word's decay may run on into the second half of its pause.
        closing = np.flatnonzero(utterance.is_pause)[1::2]
        pause_ends = voice.phone_starts[units[closing] // HALVES + 1]
        clearance = round(CLEARANCE_SECONDS * voice.sample_rate)
        ends[closing] = np.maximum(ends[closing], pause_ends - clearance)
        voicings = voice.prosody[units, :, VOICING]
        voiced = np.append(voicings[:-1, END] * voicings[1:, START] > 0.5, False)
        utterance.sources = Sources(voice, units)
        utterance.audio, offsets, fades = waveform.render(
            voice.audio,
            voice.sample_rate,
            waveform.Spans(starts, ends, voiced),
            delivery.pause_lengths(utterance),
            self._room_level,
        )
        utterance.offsets = offsets
        utterance.fades = np.interp(fades, offsets, np.arange(len(offsets)))

    def _shape(self, utterance: Utterance) -> None:
        """Mend a small voice's spectrum, and give each unit its length and pitch."""
        if self._weights.mending:
            mending.mend(utterance, self._voice, self._weights.mending)
        if converter := self._converter:
            pitch, formants = converter.pitch_ratios, converter.formants
            prosody.shape(utterance, self._voice, self._weights, pitch, formants)
        else:
            prosody.shape(utterance, self._voice, self._weights)

    def _convert(self, utterance: Utterance) -> None:
        """Move the spectrum towards another speaker's. The pitch has been moved already."""
        if self._converter:
            _, frames = prosody.source_frames(utterance, self._voice)
            cepstra, f0 = self._cepstra[frames].astype(np.float32), self._voice.f0[frames]
            audio, rate = utterance.audio, self._voice.sample_rate
            ratios = self._converter.pitch_ratios(f0)  # again, since retiming has moved the frames
            utterance.audio = self._converter.move_envelope(audio, rate, cepstra, f0, ratios)
