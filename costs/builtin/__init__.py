"""The join costs that come with unisel."""
