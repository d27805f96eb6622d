"""From running text to sentences, in any language."""
