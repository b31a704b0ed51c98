"""Times Fanfold beside its peers, as whole processes with a warm cache, once their outputs agree.

A peer that agrees and is near the fastest is timed again. The others run once, and are cut off at about three
times the best. The floor is the job's reads and writes alone. The status is 1 if a job fails or no peer
agrees with it; a missed goal is only reported.
"""
import argparse
import re
import sys
import tempfile
from pathlib import Path

import chart
import report
from contest import Row, hold
from declaration import FANFOLD
from inputs import Store
from jobs import AVX2, HEADLINE, MEMORY
from matrix import MATRIX
from peers import PEERS, commands
from records import Records
from running import Runner

SUITES = {"headline": HEADLINE, "avx2": AVX2, "memory": MEMORY, "matrix": MATRIX}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tests/bench", description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="a regular expression that picks jobs by name")
    add("--suite", action="append", choices=SUITES, help="may be repeated (default: all)")
    add("--only", metavar="PEER", action="append", choices=PEERS,
        help="leave out the other peers, and the rows from the published table; may be repeated")
    add("--build", type=Path, default=Path("build"), help="make's BUILD folder")
    add("--bin", type=Path, help="the tools to time (default: BUILD/bin)")
    add("--data", type=Path, help="where inputs, records and reports go (default: BUILD/bench)")
    add("--peers", type=Path, help="a folder of conda prefixes (default: BUILD/peers)")
    add("--scale", type=float, default=1, help="multiplies the rows of every input")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--tune", action="store_true", help="time only Fanfold, against the peers' recorded outcomes")
    mode("--list", action="store_true", help="print the jobs and their commands")
    mode("--inputs", action="store_true", help="only make the inputs")
    return parser.parse_args()


def publish(records: Records, folder: Path, versions: dict[str, str]) -> None:
    suites = {name: rows for name, jobs in SUITES.items() if (rows := records.rows(jobs))}
    (folder / "performance.md").write_text(report.markdown(suites, versions))
    (folder / "performance.svg").write_text(chart.draw(suites.get("headline", []), report.hardware()))
    print(f"{folder}/performance.md and .svg hold every row measured with these binaries.")


def main() -> int:
    options = parse_arguments()
    jobs = [job for suite in options.suite or SUITES for job in SUITES[suite]
            if re.search(options.pattern, job.name)]
    if not jobs:
        sys.exit(f"no job's name matches {options.pattern}")
    programs = (options.build / "tests").resolve()
    binaries = (options.bin or options.build / "bin").resolve()
    # Polars comes before qsv, which brings a Python of its own.
    prefixes = sorted((options.peers or options.build / "peers").resolve().glob("*/bin"))
    store = Store((options.data or options.build / "bench").resolve(), programs / "generate", options.scale)
    if options.list:
        for job in jobs:
            lines = commands(job, store.header(job.input)).items()
            print(job.name, *(f"  {name}: {command.line}" for name, command in lines), sep="\n")
        return 0
    for table in dict.fromkeys(table for job in jobs for table in [*job.inputs, *job.needs]):
        store.provide(table)
    if options.inputs:
        return 0

    records = Records(store.folder, binaries)
    known = records.peers() if options.tune else {}
    rows = []
    with tempfile.TemporaryDirectory(dir=store.folder, prefix="scratch-") as scratch:
        runner = Runner(Path(scratch), programs, [binaries, *prefixes])
        versions = {name: version for name, peer in PEERS.items()
                    if not options.tune and (version := runner.version(peer.version))}
        present = [name for name in options.only or PEERS if options.tune or name in versions]
        for job in jobs:
            row = Row(job, store.size(job.input), {})
            entrants = {name: command for name, command in commands(job, store.header(job.input)).items()
                        if name.startswith(FANFOLD) or name in present}
            hold(row, entrants, runner, known, options.tune)
            print(report.details(row), flush=True)
            rows.append(row)
            if not options.tune:
                records.add(known, None if options.only else row)

    print(f"\n{report.ranking(rows)}\n")
    if options.tune:
        print("TUNING: the peers' times and outputs come from earlier runs. Do not publish these rows.")
    elif not options.only:
        if missing := [name for name in PEERS if name not in versions]:
            print(f"Not installed (see make bench-peers): {', '.join(missing)}.")
        publish(records, store.folder, versions)
    failed = sum(bool(row.failure) for row in rows)
    print(f"Goals met: {sum(row.met for row in rows)} of {len(rows)}." + f" FAILED: {failed}." * bool(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
