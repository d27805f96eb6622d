"""An aligner for any language: hidden Markov models of phones, learned from the corpus itself."""
