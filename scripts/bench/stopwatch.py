"""stopwatch.py LOG COMMAND...: runs a command, and adds a line with its times and memory to LOG.

A process's peak memory starts from its parent's, so the parent must be as small as this.
"""

import os
import signal
import sys
import time

log, *command = sys.argv[1:]
start = time.monotonic()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, setsigdef=[signal.SIGPIPE]), 0)
seconds = time.monotonic() - start
megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
with open(log, "a", encoding="utf-8") as lines:
    lines.write(f"{[command, start, seconds, usage.ru_utime + usage.ru_stime, megabytes]}\n")
sys.exit(os.waitstatus_to_exitcode(status))
