from dataclasses import replace

import numpy as np

from synth import Synthesizer
from synth.conversions import open_model
from vc import Converter
from vc.calibration import calibrated
from vc.cepstra import cepstra_of
from vc.speaker import Speaker

TEXT = "She sells fresh fish on the shore. Nobody knew where the yellow van was going. " * 2


def test_a_model_that_has_been_given_a_tilt_is_brought_back_to_its_target():
    speech, john = Synthesizer("lj").synthesize(TEXT), open_model("john")
    source = [(speech.audio, speech.sample_rate)]

    def heard(model):
        converted = Converter(model).convert(*source[0])
        return Speaker.hear([(converted, speech.sample_rate)], "result")

    def distance(model):
        return np.linalg.norm(heard(model).frames.values.mean(0) - target.frames.values.mean(0))

    target, tilt = heard(john), cepstra_of(lambda hertz: hertz / 6000)
    base = john.mapping.base.copy()
    base[-1] += tilt
    tilted = replace(john, mapping=replace(john.mapping, base=base), shift=john.shift + tilt)
    assert distance(calibrated(tilted, source, target, None)) < 0.3 * distance(tilted)
