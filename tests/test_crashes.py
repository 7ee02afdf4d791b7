import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_nothing_is_lost_when_each_kind_of_work_is_killed(tiny_backbone):
    script = Path(__file__).with_name("crashes.py")
    done = subprocess.run([sys.executable, script, "--rounds", "16"], capture_output=True, text=True)
    assert done.stdout.endswith("Nothing was lost in 16 kills.\n"), done.stderr
