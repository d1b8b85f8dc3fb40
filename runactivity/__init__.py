"""Runs one activity: a Simulator, and a Viewer around it."""

import os

# Both are read as their libraries load, and slow every start. Our matrices are too small to gain from threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
