"""Corrects a fault of Wine 8. `build.sh` installs this as `sitecustomize` of Windows' Python.

Asked for the processor time of another process, Wine gives that of the process that asks. The
grader would then charge its own time to the learner's code, and would never see an endless loop
use any. Wine's times for each thread are right.
"""

import psutil


def _cpu_times(process):
    threads = process.threads()
    return sum(own.user_time for own in threads), sum(own.system_time for own in threads)


psutil.Process.cpu_times = _cpu_times
