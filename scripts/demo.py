"""Installs Causelab and starts the demo. Options, such as --port, go to `causelab demo`."""

import os
import sys

from environment import VENV, prepare

if __name__ == "__main__":
    prepare()
    causelab = VENV / "bin" / "causelab"
    os.execv(causelab, [str(causelab), "demo", *sys.argv[1:]])
