"""What is derived from a voice once, and kept in the user's cache.

`lookup` loads an entry, and makes it first if need be. `entries` says how entries lie on the disk,
and `eviction` deletes them.
"""
