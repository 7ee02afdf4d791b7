"""Each way of drawing a map keeps apart what is apart."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from matcher.analysis.projections import METHODS, flatten


@pytest.mark.parametrize("method", METHODS)
def test_clusters_stay_apart_on_the_map(method):
    random, clusters = np.random.default_rng(0), np.arange(3).repeat(40)
    points = random.normal(size=(3, 32))[clusters] + 0.2 * random.normal(size=(120, 32))
    flat = flatten(points, method)
    assert flat.shape == (120, 2)
    assert silhouette_score(flat, clusters) > 0.7
