"""`python -m synth` is the `unisel` command."""

from synth.cli import main

raise SystemExit(main())
