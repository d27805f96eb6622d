"""An output module for speech-dispatcher, through which Linux's screen readers speak."""
