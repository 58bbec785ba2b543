"""The time, memory and writing of a whole command, with all the processes that it starts."""

import contextlib
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

POLL_S = 0.02


@dataclass
class Cost:
    seconds: float
    peak_bytes: int  # the sum of each process's peak resident size, mapped files included
    largest_bytes: int  # the peak resident size of the largest process
    written_bytes: int
    output: str
    spread: float = 0  # over several runs: (slowest - fastest) / median

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s" + (f" ±{self.spread / 2:.0%}" if self.spread else "")


def typical(costs: Sequence[Cost]) -> Cost:
    """The median time of several runs, with the most memory and writing of any."""
    times = [cost.seconds for cost in costs]
    return Cost(
        seconds=median(times),
        peak_bytes=max(cost.peak_bytes for cost in costs),
        largest_bytes=max(cost.largest_bytes for cost in costs),
        written_bytes=max(cost.written_bytes for cost in costs),
        output=costs[-1].output,
        spread=(max(times) - min(times)) / median(times),
    )


def peaks_under(pid: int) -> Iterator[tuple[int, int]]:
    with contextlib.suppress(OSError):  # it has just ended
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            yield pid, int(found[1]) * 1024
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                yield from peaks_under(int(child))


def watch_memory(pid: int, ended: threading.Event) -> int:
    peaks: dict[int, int] = {}
    while not ended.wait(POLL_S):
        for process, peak in peaks_under(pid):
            peaks[process] = max(peak, peaks.get(process, 0))
    return sum(peaks.values())


def measure(*command: object) -> Cost:
    os.sync()  # no command pays for what an earlier one left unwritten
    ended = threading.Event()
    with tempfile.TemporaryFile("w+") as output, ThreadPoolExecutor() as pool:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        peak = pool.submit(watch_memory, process.pid, ended)
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            ended.set()
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}:\n{said}")
    return Cost(seconds, peak.result(), usage.ru_maxrss * 1024, usage.ru_oublock * 512, said)
