"""What the search trades against what. Costs add up along a path, one column per half-phone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # Target cost: squared errors against the target model, in its predicted deviations.
    spectrum: float = 1.0  # shared among all the cepstra
    energy: float = 0.2
    pitch: float = 0.2
    voicing: float = 0.1
    duration: float = 0.2
    doubt: float = 0.3  # for a unit that sounds like another phone
    # Target cost: contexts that differ.
    diphone_partner: float = 0.6  # the neighbour on this half's side
    far_neighbour: float = 0.2
    position: float = 0.5  # stress, and place in the syllable, word and phrase
    # Join cost, unless the two units were neighbours in their recording.
    join: float = 0.3
    phone_edge_join: float = 0.6  # more, where the join splits a diphone
    join_spectrum: float = 1.0  # a natural join's spectral cost is 0, and a random one's is 1
    join_pitch: float = 0.3  # per semitone
    join_energy: float = 0.05  # per dB
    obstruent_join: float = 0.7  # a factor: joins hide in stops, fricatives and pauses
    # How much is searched.
    scanned: int = 600  # units that get a target cost in each column
    candidates: int = 50  # of those, how many enter the lattice
    beam: int = 25  # paths that survive each column
    var_power: float = 1.0
    look: float = 1.0
    short: float = 0.0
    slow: float = 0.0
    sharpen: float = 1.0
    habits: int = 1
    fade: float = 0.005
