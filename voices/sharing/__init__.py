"""Sharing a voice as one file."""

from voices.sharing.export import export_voice
from voices.sharing.install import install_voice

__all__ = ["export_voice", "install_voice"]
