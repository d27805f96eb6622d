"""`python -m synth` is the `unisel` command."""

from synth.cli import program

raise SystemExit(program())
