"""Run the tests from a clone. Arguments go to pytest."""

import os
import sys

from environment import ROOT, run

os.chdir(ROOT)
run("test", "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:])
