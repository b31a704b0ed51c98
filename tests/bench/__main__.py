"""Times Fanfold beside its peers, as whole processes with a warm cache, once their outputs agree.

docs/performance.md gives the method. Each row is recorded as it is measured, and the report holds the latest
record of every row. The status is 1 if a job fails or no peer agrees with it; a missed goal is only reported.
"""
import argparse
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import chart
import large
import report
import threads
from contest import HEAT_SCALE, Row, hold
from declaration import FANFOLD, Job
from inputs import Input, Store
from jobs import AVX2, CENSUS, CLICKS, HEADLINE, KEYS, MEMORY, PROSE
from matrix import MATRIX
from peers import PEERS, commands
from records import Records
from running import Failure, Runner


class Study(NamedTuple):
    """Fanfold alone."""
    measure: Callable[[Store, Runner], report.Lines]
    needs: list[Input]


SUITES = {"headline": HEADLINE, "avx2": AVX2, "memory": MEMORY, "matrix": MATRIX}
STUDIES = {"threads": Study(threads.two_against_one, [table for job in threads.JOBS for table in job.inputs]),
           "parts": Study(large.parts, [CLICKS, PROSE]), "cold": Study(large.cold, [CENSUS, CLICKS, KEYS])}
FRAME = Path(__file__).resolve().parents[2] / "docs" / "performance.md"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tests/bench", description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="a regular expression that picks jobs by name")
    add("--suite", action="append", choices=[*SUITES, *STUDIES], help="may be repeated (default: all)")
    add("--only", metavar="PEER", action="append", choices=PEERS,
        help="leave out the other peers, and the rows from the report; may be repeated")
    add("--resume", action="store_true", help="skip what these binaries have done; keep the peers' times")
    add("--build", type=Path, default=Path("build"), help="make's BUILD folder")
    add("--bin", type=Path, help="the tools to time (default: BUILD/bin)")
    add("--data", type=Path, help="where inputs and records go (default: BUILD/bench)")
    add("--into", type=Path, help="where performance.md and performance.svg go (default: DATA)")
    add("--peers", type=Path, help="a folder of conda prefixes (default: BUILD/peers)")
    add("--scale", type=float, default=1, help="multiplies the rows of every input")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--tune", action="store_true", help="time only Fanfold, against the peers' recorded outcomes")
    mode("--list", action="store_true", help="print the jobs and their commands")
    mode("--inputs", action="store_true", help="only make the inputs")
    mode("--report", action="store_true", help="only write the report, from the records")
    return parser.parse_args()


def publish(records: Records, folder: Path) -> None:
    suites = {name: rows for name, jobs in SUITES.items() if (rows := records.rows(jobs))}
    tables = {name: report.lines_of(rows) for name, rows in suites.items()} | records.studies()
    (folder / "performance.md").write_text(report.filled(FRAME.read_text(), tables, records.versions()))
    (folder / "performance.svg").write_text(chart.draw(suites.get("headline", []), report.hardware()))
    names = [row.job.name for rows in suites.values() for row in rows] + list(records.studies())
    stale = sum(not records.is_current(name) for name in names)
    print(f"Wrote {folder}/performance.md and .svg."
          + f" {stale} of {len(names)} records failed or are of other binaries (see --resume)." * bool(stale))


def run_contests(jobs: list[Job], options: argparse.Namespace, store: Store, runner: Runner, heats: Runner,
                 records: Records) -> int:
    """Returns how many failed."""
    known = records.peers() if options.tune or options.resume else {}
    versions = records.versions() if options.tune else {
        name: version for name, peer in PEERS.items() if (version := runner.version(peer.version))}
    rows = []
    for job in jobs:
        row, start = Row(job, store.size(job.input), {}), time.monotonic()
        entrants = {name: command for name, command in commands(job, store.header(job.input)).items()
                    if name.startswith(FANFOLD) or (name in versions and name in (options.only or PEERS))}
        hold(row, entrants, runner, heats, known, options.tune)
        print(f"{report.details(row)} (judged in {time.monotonic() - start:.0f} s)", flush=True)
        rows.append(row)
        records.add_peers(known, versions)
        if not options.only:
            records.add_row(row)
    print(f"\n{report.ranking(rows)}\n\nGoals met: {sum(row.met for row in rows)} of {len(rows)}.")
    if missing := [name for name in PEERS if name not in versions]:
        print(f"Not installed (see make bench-peers): {', '.join(missing)}.")
    return sum(bool(row.failure) for row in rows)


def run_study(name: str, store: Store, runner: Runner, records: Records) -> int:
    try:
        lines = STUDIES[name].measure(store, runner)
    except Failure as failure:
        print(f"{name}\n  FAILED: {failure}")
        return 1
    print(f"\n{report.markdown(lines)}", flush=True)
    records.add_study(name, lines)
    return 0


def main() -> int:
    options = parse_arguments()
    programs = (options.build / "tests").resolve()
    binaries = (options.bin or options.build / "bin").resolve()
    data = (options.data or options.build / "bench").resolve()
    store = Store(data, programs / "generate", options.scale)
    heat_store = Store(data, programs / "generate", options.scale * HEAT_SCALE)
    records = Records(store.folder, binaries)

    def is_wanted(name: str) -> bool:
        return bool(re.search(options.pattern, name)) and not (options.resume and records.is_current(name))

    suites = options.suite or [*SUITES, *STUDIES]
    jobs = [job for suite in suites for job in SUITES.get(suite, []) if is_wanted(job.name)]
    studies = [name for name in suites if name in STUDIES and is_wanted(name)]
    if options.report:
        jobs, studies = [], []
    elif not jobs and not studies:
        sys.exit("no job is left to run")
    if options.list:
        for job in jobs:
            lines = commands(job, store.header(job.input)).items()
            print(job.name, *(f"  {name}: {command.line}" for name, command in lines), sep="\n")
        return 0
    needs = [table for job in jobs for table in [*job.inputs, *job.needs]]
    for table in dict.fromkeys(needs + [table for name in studies for table in STUDIES[name].needs]):
        store.provide(table)
    heat_needs = [table for job in jobs if job.scales_with_rows for table in [*job.inputs, *job.needs]]
    for table in dict.fromkeys(heat_needs):
        heat_store.provide(table)
    if options.inputs:
        return 0

    # Polars comes before qsv, which brings a Python of its own.
    prefixes = sorted((options.peers or options.build / "peers").resolve().glob("*/bin"))
    with (tempfile.TemporaryDirectory(dir=store.folder, prefix="scratch-") as scratch,
          tempfile.TemporaryDirectory(dir=heat_store.folder, prefix="scratch-") as heat_scratch):
        runner = Runner(Path(scratch), programs, [binaries, *prefixes])
        heats = Runner(Path(heat_scratch), programs, [binaries, *prefixes])
        failed = run_contests(jobs, options, store, runner, heats, records) if jobs else 0
        # These come last, since they push the other inputs out of the cache.
        failed += sum(run_study(name, store, runner, records) for name in studies)
    publish(records, options.into or store.folder)
    if failed:
        print(f"FAILED: {failed}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
