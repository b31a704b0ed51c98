"""Fanfold alone, on inputs too large to keep: each is made, measured and deleted in turn."""
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from declaration import Job, fanfold
from inputs import Input, Store
from jobs import ADULTS, ANTI, CENSUS, CLICKS, DISTINCT, PROSE
from report import Lines, duration, mebibytes, size
from running import Runner

PARTS, PARTED_BYTES = 16, 10e9
NODES, PAPER_BYTES = 64, 1e12
COLD_FILES, COLD_BYTES = 4, 14e9


@contextmanager
def deleted_afterwards(paths: list[Path]) -> Iterator[None]:
    try:
        yield
    finally:
        for path in paths:
            path.unlink(missing_ok=True)


def run_in_parts(table: Input, query: str, store: Store, runner: Runner) -> list[str]:
    large = runner.scratch / "large.csv"
    copies = round(PARTED_BYTES * store.scale / store.size(table))
    with deleted_afterwards([large]):
        runner.must(f"(cat {table.path}; for _ in $(seq 2 {copies}); do tail -n+2 {table.path}; done) "
                    f"> {large.name} && sync {large.name}")
        total = large.stat().st_size
        whole = runner.once(f"csvfanin {query} -o whole.csv {large.name}")
        parts, read = [], []
        for part in range(1, PARTS + 1):
            # The kernel adds a child's reads to those of the shell that waited for it.
            parts.append(runner.once(f"csvfanin {query} --part {part}/{PARTS} --partial -o state-{part} "
                                     f"{large.name} && cat /proc/$$/io > reads").seconds)
            read.append(int(re.findall(r"rchar: (\d+)", (runner.scratch / "reads").read_text())[0]))
    merge = runner.once("csvfanin --merge state-* -o merged.csv").seconds
    states = sum(path.stat().st_size for path in runner.scratch.glob("state-*"))
    runner.must("cmp whole.csv merged.csv && rm whole.csv merged.csv state-*")
    on_paper = sum(parts) * PAPER_BYTES / NODES / total, merge * NODES / PARTS
    return [f"{table.shape}: `{query}`", size(total), f"{max(read) * PARTS / total:.4f}×",
            duration(whole.seconds), duration(sum(parts)), duration(merge), size(states),
            " + ".join(map(duration, on_paper))]


def parts(store: Store, runner: Runner) -> Lines:
    return [["job", "input", "most read, over the share", "one run", f"{PARTS} parts in turn", "merge",
             "states", f"on paper: 1 TB on {NODES} nodes"],
            run_in_parts(CLICKS, "-k user --count --sum price", store, runner),
            run_in_parts(PROSE, "-k author --count --sum score", store, runner)]


def cold_seconds(paths: list[Path], line: str, runner: Runner) -> tuple[float, int]:
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    outcome = runner.once(line)
    return outcome.seconds, outcome.peak


def run_cold(table: Input, jobs: list[Job], store: Store, runner: Runner) -> Lines:
    """On one file and then on all. Each has a seed of its own, so more files bring more distinct values."""
    rows = round(table.rows * store.scale * COLD_BYTES * store.scale / COLD_FILES / store.size(table))
    paths = [runner.scratch / f"large-{seed}.csv" for seed in range(1, COLD_FILES + 1)]
    lines: Lines = []
    with deleted_afterwards(paths):
        with ThreadPoolExecutor() as pool:
            list(pool.map(runner.must, [f"{store.generator} {table.shape} {rows} {seed} > {path.name}"
                                        for seed, path in enumerate(paths, 1)]))
        for files in (paths[:1], paths):
            names = " ".join(path.name for path in files)
            total = sum(path.stat().st_size for path in files)
            reading = runner.floor_line(len(os.sched_getaffinity(0)), 0, 0, names)
            floor, _ = cold_seconds(files, reading, runner)
            for job in jobs:
                seconds, peak = cold_seconds(files, fanfold(job).line.replace(table.path, names), runner)
                lines.append([job.name, size(total), duration(seconds), f"{total / seconds / 1e9:.2f}",
                              mebibytes(peak), duration(floor)])
    return sorted(lines, key=lambda line: line[0])


def cold(store: Store, runner: Runner) -> Lines:
    distinct = replace(DISTINCT, name=f"{DISTINCT.name}, `-m 1G`", options="-m 1G")
    return [["job", "input", "time", "GB/s", "peak", "reading alone"],
            *run_cold(CENSUS, [ADULTS], store, runner), *run_cold(CLICKS, [ANTI, distinct], store, runner)]
