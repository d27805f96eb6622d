"""`python -m synth` is the `unisel` command."""

from synth.apps.cli import program

raise SystemExit(program())
