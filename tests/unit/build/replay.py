"""Replays measured compiles under the governor's policy, five looks a second, as a build tool would schedule them."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.headroom.tensorflow.plugins.module_utils.governor.policy import (
    Job,
    Room,
    govern,
    growth_to_come,
    is_past_its_peak,
    peak_after_ending,
)

MIB = 2**20
TICK = 0.2
TRACES = Path(__file__).with_name("kernel-traces.jsonl")
# From the traces.jsonl of `make test-tensorflow-core`: each file that took a second or more, in the build's order.
CORE_TRACES = TRACES.with_name("core-traces.jsonl")


def read_traces(path=TRACES):
    return [json.loads(line) for line in path.read_text().splitlines()]


def workload(traces, seed, count=600):
    """Draws from the random sample, by default as many as TensorFlow has kernels. One in a hundred is a heavy file."""
    chance = random.Random(seed)
    files = chance.choices([trace for trace in traces if trace["group"] == "random"], k=count)
    heavy = [trace for trace in traces if trace["group"] != "random"]
    for trace in heavy * max(1, count // 100 // len(heavy)):
        files.insert(chance.randrange(len(files)), trace)
    return files


@dataclass
class Compile:
    id: int
    trace: dict
    expected: int = 0
    worked: float = 0
    peak: int = 0

    @property
    def size(self):
        points = [0, *self.trace["anonymous_mib"]]
        second = min(int(self.worked), len(points) - 2)
        share = min(1, self.worked - second)
        return int((points[second] * (1 - share) + points[second + 1] * share) * MIB)

    def as_job(self):
        size = self.size
        self.peak = max(self.peak, size)
        return Job(
            self.id,
            size,
            growth=growth_to_come(size, self.peak, self.expected),
            past_its_peak=is_past_its_peak(size, self.peak, self.expected),
            work=self.worked,
        )


@dataclass
class Replayed:
    speed: float  # over one job
    peak: int
    lost_seconds: float  # of work that was ended


def replay(files, cores, ram, jobs=None, remembered=False, governed=True):
    room = Room(ram, 0, cores)
    waiting = [Compile(id, trace, remembered * max(trace["anonymous_mib"]) * MIB) for id, trace in enumerate(files)]
    started, result, seconds = [], Replayed(0, 0, 0), 0
    while waiting or started:
        orders = govern([job.as_job() for job in started if governed], room)
        for job in started:
            if job.id in orders.ended:
                result.lost_seconds += job.worked
                job.expected, job.worked, job.peak = max(job.expected, peak_after_ending(job.peak)), 0, 0
        # As in life, a job starts unseen and has run for a tick before the governor can hold it.
        while waiting and len(started) < (jobs or cores):
            started.append(waiting.pop(0))
        running = [job for job in started if job.id not in orders.held]
        for job in running:
            job.worked += TICK * min(1, cores / len(running))
        seconds += TICK
        result.peak = max(result.peak, sum(job.size for job in started))
        started = [job for job in started if job.worked < job.trace["cpu_seconds"]]
    result.speed = sum(trace["cpu_seconds"] for trace in files) / seconds
    return result
