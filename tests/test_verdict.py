"""The comparison's verdict, on figures whose right reading is known."""

import numpy as np
import pandas as pd
import pytest

from matcher.analysis.holdout import Holdout
from matcher.analysis.verdict import write_verdict
from matcher.ranking.choices import choose


@pytest.mark.parametrize(
    ("gain", "opening"),
    [(0.1, "Training helped"), (-0.1, "Training did not help"), (0.005, "Training made no clear difference")],
)
def test_the_verdict_follows_the_paired_difference(trained, gain, opening):
    before, noise = np.linspace(0.2, 0.8, 10), np.tile([0.05, -0.05], 5)
    jobs = pd.DataFrame({"untrained": before, "best": before + gain + noise, "gru-1": before})
    ndcg = pd.concat({"pool": jobs.rename_axis(index="job", columns="ranker").stack()}, names=["group"])
    holdout = Holdout("jobs", pd.DataFrame(), pd.DataFrame(), [choose("gru-1", trained.runs())], [])
    assert write_verdict(ndcg, {}, holdout).startswith(opening)
