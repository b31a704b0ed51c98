"""The programs that Fanfold is compared with, and everybody's command for a job."""
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import engines
import filters
from declaration import COMPRESSORS, FANFOLD, Command, Job, fanfold, result_of


class Peer(NamedTuple):
    # Prints the version, or fails where the peer is not installed.
    version: str
    derive: Callable[[Job, list[str]], Command | None] | None = None
    starts_slowly: bool = False


POLARS_VERSION = "python -c 'import polars; print(polars.__version__)'"

# Those that are usually fast come first, so that the others can be cut off early.
PEERS = {
    "Polars": Peer(POLARS_VERSION, engines.polars, starts_slowly=True),
    "Polars in memory": Peer(POLARS_VERSION, engines.polars_in_memory, starts_slowly=True),
    "tsv-utils": Peer("tsv-select --version", filters.tsv_utils),
    "xsv": Peer("xsv --version", filters.xsv),
    "DuckDB": Peer("duckdb --version", engines.duckdb),
    "qsv": Peer("qsv --version", filters.qsv),
    "cut": Peer("cut --version", filters.cut),
    "mawk": Peer("mawk -W version", filters.mawk),
    "gawk": Peer("gawk --version", filters.gawk),
    "Miller": Peer("mlr --version", filters.miller),
    "tr": Peer("tr --version"),
    "fd": Peer("fdfind --version"),
    "find": Peer("find --version"),
}


def commands(job: Job, header: list[str]) -> dict[str, Command]:
    """Fanfold's command comes first, and then that of the peer which is likely to be fastest."""
    found = {FANFOLD: fanfold(job)}
    if job.against.startswith(FANFOLD):
        found[job.against] = fanfold(replace(job, options=job.against.removeprefix(FANFOLD)))
    for name, peer in PEERS.items():
        wanted = job.only is None or name in job.only
        if wanted and peer.derive and (command := peer.derive(job, header)):
            result = result_of(job) if command.result == "stdout" else command.result
            packing = f" | {COMPRESSORS[job.output]}" if job.output in COMPRESSORS else ""
            found[name] = Command(command.line + packing, result)
    for name, command in job.by_hand.items():
        found[name] = command._replace(line=command.line.replace("{}", job.input.path))
    if job.output == "pipe":
        found = {name: command._replace(line=f"{command.line} | cat") for name, command in found.items()}
    favourite = "xsv" if job.action == "files" else "Polars" if job.key or job.aggregates else "tsv-utils"
    first = [FANFOLD, favourite, job.against, *job.by_hand]
    return {name: found[name] for name in [*first, *found] if name in found}
