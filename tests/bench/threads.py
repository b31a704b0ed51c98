"""Two threads against one, beside what the machine's two CPUs give to processes that share nothing."""
from dataclasses import replace
from statistics import median

from declaration import Job, fanfold
from inputs import Store
from jobs import ADULTS, ANTI, BY_PAGE, BY_USER, CLICKS, DISTINCT, FAN_OUT, FILTER, PROJECT, REVIEWS
from report import Lines, duration
from running import Failure, Runner

GOAL, ROUNDS = 1.8, 7
JOBS = [ADULTS, PROJECT, FILTER, REVIEWS, ANTI, BY_PAGE, BY_USER, DISTINCT,
        Job("--unique", CLICKS, key="user", action="unique"),
        replace(FAN_OUT, name="fan out to 256 buckets", action="buckets")]


def compare(job: Job, runner: Runner) -> list[str]:
    one, two = (fanfold(replace(job, options=f"-j {threads}")) for threads in (1, 2))
    outcomes = [runner.check(job, command, ours=True) for command in (one, two)]
    if any(outcome.fault for outcome in outcomes) or outcomes[0].digest != outcomes[1].digest:
        raise Failure(f"{job.name}: one thread and two do not agree: {outcomes}")
    pair = f"{one.line.replace('-o out', '-o out2')} & {one.line} && wait $!"
    # The machine's speed drifts, so each ratio is of runs that follow each other.
    rounds = [[runner.once(line).seconds for line in (one.line, two.line, pair)] for _ in range(ROUNDS)]
    ratio = median(alone / threads for alone, threads, _ in rounds)
    ceiling = median(2 * alone / processes for alone, _, processes in rounds)
    near_ceiling = ceiling < GOAL and ratio >= 0.9 * ceiling
    verdict = "met" if ratio >= GOAL else "missed, as by two processes" if near_ceiling else "MISSED"
    return [job.name, *(duration(median(times)) for times in list(zip(*rounds))[:2]), f"{ratio:.2f}×",
            f"{ceiling:.2f}×", f"{GOAL}×: {verdict}"]


def two_against_one(_: Store, runner: Runner) -> Lines:
    return [["job", "one thread", "two threads", "ratio", "two processes", "goal"],
            *(compare(job, runner) for job in JOBS)]
