"""From a folder of recordings and transcripts to levelled, aligned recordings.

A corpus goes through these steps, which `voices.builder` calls in turn:

    read/    finds the recordings, and the transcript and phone labels of each.
    cut/     cuts long recordings into *takes*: recordings of about a sentence.
    align/   finds when each phone of a take is said.
    screen/  leaves out the takes that sound bad, or do not say what their transcripts do.

`prepare` runs the slow work on each take, and `advice` tells the user what to do next.

All the steps import `read`. `cut` imports `align` too, because it listens with the aligners'
models, and `screen` imports it for the alignments that it judges. No import goes the other way.
"""
