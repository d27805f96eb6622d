"""A stored voice: its files, and the units and target model derived from its recordings.

Start with `voice`, which is what the engine uses. A voice is made from each `recording`: `units`
cuts and measures it, and `derive` joins the results, trains the `model` and stores them.
`reader` and `checks` open the folder again. `packed` is the small form in which a voice ships.
"""
