"""Join costs that are one distance between the frames on either side."""

from costs import distances
from costs.join_cost import Edges, JoinCost
from costs.kernel import Array
from costs.spectra import mfcc


class Euclidean(JoinCost):
    """Euclidean distance between 12 MFCCs."""

    def embed(self, edges: Edges) -> Array:
        return mfcc(edges.frames, edges.sample_rate)

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return distances.euclidean(left, right)
