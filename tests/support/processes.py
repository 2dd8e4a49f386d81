"""Programs that run in a process of their own."""

import os
import subprocess
import sys


def python(code, *arguments, home, **variables):
    environment = os.environ | {"HF_HOME": str(home), "HF_HUB_CACHE": str(home / "hub")} | variables
    run = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], env=environment, cwd=home, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return run.stdout
