"""Tells the benchmark how long a peer's work took without its start-up."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def working() -> Iterator[None]:
    start = time.monotonic()
    yield
    Path(os.environ.get("WORKING_SECONDS", os.devnull)).write_text(str(time.monotonic() - start))
