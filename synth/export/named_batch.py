from synth.export.batch import Batch as NamedBatch

__all__ = ["NamedBatch"]
