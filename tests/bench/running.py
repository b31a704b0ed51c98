"""Runs one command in a scratch folder: once to see what it writes, and again to time it."""
import hashlib
import math
import os
import re
import resource
import shlex
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from declaration import COMPRESSORS, Command, Job, fanfold

SHELL = ["bash", "-o", "pipefail", "-c"]
RAM = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
TIMEOUT = 120.0
LONG_TIMEOUT = 900.0


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Outcome:
    seconds: float = math.inf
    peak: int = 0
    digest: str = ""
    fault: str = ""
    cut_off: bool = False
    # The run that was checked also wrote its output to a file.
    checked_seconds: float = math.inf
    bytes_written: int = 0
    files_written: int = 0
    repeated: bool = False


class Runner:
    def __init__(self, scratch: Path, programs: Path, search_path: list[Path]) -> None:
        self.scratch = scratch
        self.programs = programs
        self.digests: dict[str, subprocess.CompletedProcess[str]] = {}
        # Nothing else is passed on: MAKEFLAGS and the like change the number of threads.
        self.environment = {"PATH": os.pathsep.join([*map(str, search_path), os.environ["PATH"]]),
                            "LC_ALL": "C", "HOME": str(scratch), "TMPDIR": str(scratch)}
        # Some peers keep a descriptor for every file of a fan-out.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def shell(self, line: str) -> subprocess.CompletedProcess[str]:
        return self._capture([*SHELL, line], self.environment)

    def must(self, line: str) -> None:
        if (done := self.shell(line)).returncode != 0:
            raise Failure(f"{line}: {done.stdout}{done.stderr}".strip())

    def once(self, line: str) -> Outcome:
        """Times one long run of Fanfold's."""
        outcome = self._run(line, LONG_TIMEOUT)
        if outcome.fault:
            raise Failure(f"{line}: {outcome.fault}")
        return outcome

    def version(self, line: str) -> str | None:
        done = self.shell(line)
        number = re.search(r"\d+(\.\d+)+", done.stdout)
        return number[0] if number and done.returncode == 0 else None

    def check(self, job: Job, command: Command, ours: bool, patience: float = TIMEOUT) -> Outcome:
        outcome = self._run(command.line, patience, job, ours, keep=True)
        if outcome.fault:
            return outcome
        digest = self._digest(job, command.result)
        parts = list(self.scratch.glob("out/*"))
        written = [self.scratch / "stdout", *self.scratch.glob("out*"), *parts]
        return replace(outcome, digest=digest.stdout.strip(), fault=digest.stderr.strip(),
                       checked_seconds=outcome.seconds, files_written=len(parts),
                       bytes_written=sum(path.stat().st_size for path in written if path.is_file()))

    def ends_within(self, job: Job, command: Command, seconds: float) -> bool:
        return not self._run(command.line, seconds, job, ours=False).cut_off

    def time(self, job: Job, line: str, ours: bool, checked: Outcome) -> Outcome:
        """The best time and the worst peak of several runs: the shorter they are, the more."""
        runs: list[Outcome] = []
        least = 3 if checked.checked_seconds < 0.5 else 2 if checked.checked_seconds < 2 else 1
        while len(runs) < least or (len(runs) < 50 and sum(run.seconds for run in runs) < 1 / 4):
            runs.append(self._run(line, TIMEOUT, job, ours, keep=job.output == "file"))
            if runs[-1].fault:
                return runs[-1]
        return replace(checked, seconds=min(run.seconds for run in runs), peak=max(run.peak for run in runs),
                       repeated=True)

    def floor(self, job: Job, like: Outcome) -> float:
        """The time of the job's reads and of the writes that `like` made, with their codec if any."""
        threads = 1 if job.one_cpu else len(os.sched_getaffinity(0))
        if job.output in COMPRESSORS:
            self.must(f"{fanfold(replace(job, output='null')).line} > plain")
            reading = self.floor_line(threads, 0, 0, job.input.pattern)
            line = f"{reading} & < plain {COMPRESSORS[job.output]} && wait $!"
            return self.time(job, line, True, like).seconds
        if job.input.unpacker:
            writing = self.floor_line(threads, like.bytes_written, like.files_written, os.devnull)
            line = f"{writing} & {job.input.unpacker} -t {job.input.path} && wait $!"
            return self.time(job, line, True, like).seconds
        line = self.floor_line(threads, like.bytes_written, like.files_written,
                               job.keys.path if job.keys else "")
        line = job.feed(line) + " /dev/stdin" * job.piped + " | cat" * (job.output == "pipe")
        return self.time(job, line, True, like).seconds

    def floor_line(self, threads: int, written: int, files: int, inputs: str) -> str:
        return f"{shlex.quote(str(self.programs / 'floor'))} {threads} {written} {files} {inputs}".strip()

    def _digest(self, job: Job, result: str) -> subprocess.CompletedProcess[str]:
        rules = [job.separator, "ordered" if job.ordered else "unordered",
                 "computed" if job.computed else "copied"]
        line = f"{shlex.join([str(self.programs / 'digest'), *rules])} {result}"
        if result != "stdout":
            return self.shell(line)
        # Many outputs are the same bytes, and hashing those is much quicker than parsing them.
        with (self.scratch / result).open("rb") as file:
            key = line + hashlib.file_digest(file, "sha256").hexdigest()
        if key not in self.digests:
            self.digests[key] = self.shell(line)
        return self.digests[key]

    def _run(self, line: str, patience: float, job: Job | None = None, ours: bool = True,
             keep: bool = False) -> Outcome:
        for path in [self.scratch / "stdout", *self.scratch.glob("out*")]:
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
        if not keep:
            (self.scratch / "stdout").symlink_to(os.devnull)
        # A shell costs as much as a short run, so only the commands that need one get one.
        words = shlex.split(line)
        words = words if shlex.join(words) == line else [*SHELL, line]
        pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] * bool(job and job.one_cpu)
        simd = {"FANFOLD_SIMD": job.simd} if job and job.simd else {}
        limits = [str(patience), str(0 if ours else RAM // 3)]
        done = self._capture([*pin, str(self.programs / "measure"), *limits, *words], self.environment | simd)
        done.check_returncode()
        seconds, peak, status = done.stdout.split()
        if status == "-1":
            return Outcome(fault=f"cut off at {patience:.1f} s", cut_off=True)
        if status != "0":
            return Outcome(fault=f"status {status}: {' '.join(done.stderr.split())[-200:]}")
        return Outcome(float(seconds), int(peak))

    def _capture(self, words: list[str], environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, cwd=self.scratch, env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
