"""The headline jobs, the same with AVX2 forced, and the jobs under a memory limit."""
import os
from dataclasses import replace
from pathlib import Path

from declaration import FANFOLD, Command, Job, Test
from engines import polars_line
from inputs import Input, full, gzipped, sample, tree

CENSUS, CLICKS = full("census", 1_650_000), full("clicks", 20_000_000)
PROSE, KEYS = full("prose", 2_100_000), full("keys", 500_000)
THIRTEEN = "SERIALNO,DIVISION,PUMA,REGION,ST,ADJINC,AGEP,MAR,SCHL,SEX,HISP,PINCP,RAC1P"
CART = (Test("page", "==", "cart"), Test("price", ">", 450))
STREAMING_MIB = 16 * max(2, len(os.sched_getaffinity(0)))


def by_hand(name: str, table: Input, ours: str | Command, **peers: str | Command) -> Job:
    lines = {FANFOLD: ours, **peers}
    return Job(name, table, only=(), by_hand={
        who: line if isinstance(line, Command) else Command(line) for who, line in lines.items()})


def listing(name: str, files: Input) -> Job:
    return by_hand(name, files, "mkfilelist {} -g '*.txt'", fd="fdfind -I -a -e txt . $(realpath {}) | sort",
                   find="find $(realpath {}) -name '*.txt' | sort")


def fixed_width(name: str, options: str) -> Job:
    spans = {"wban": (1, 5), "month": (7, 12), "max": (16, 20), "min": (28, 31)}
    ranges = {column: f"{first}-{last}" for column, (first, last) in spans.items()}
    layout = ",".join(f"{column}={span}" for column, span in ranges.items())
    slices = ", ".join(f"{column}=c('line').str.slice({first - 1}, {last - first + 1}).str.strip_chars()"
                       for column, (first, last) in spans.items())
    return by_hand(
        name, full("fixed", 5_000_000, "txt"), f"csvproject {options} --fixed {layout} {{}}",
        cut=Command(f"cut -c {','.join(ranges.values())} --output-delimiter , {{}}",
                    f"<(echo {','.join(spans)}; tr -d ' ' < stdout)"),
        Polars=polars_line(f"pl.scan_csv('{{}}', has_header=False, new_columns=['line']).select({slices})"))


ADULTS = Job("census: filter, 13 columns", CENSUS, 8, columns=THIRTEEN,
             where=(Test("AGEP", ">=", 18), Test("PINCP", ">", 1000)))
PROJECT = Job("clicks: 2 of 5 columns", CLICKS, 5, columns="user,item")
FILTER = Job("clicks: filter", CLICKS, 6, where=CART)
REVIEWS = Job("prose: 3 of 5 columns", PROSE, 6, columns="id,text,author")
ANTI = Job("anti-join, 500,000 keys", CLICKS, 6, key="user", action="anti", keys=KEYS)
BY_PAGE = Job("count and sum by 5 keys", CLICKS, 5, key="page", aggregates="count,sum price")
BY_USER = replace(BY_PAGE, name="count and sum by 1 M keys", goal=2.5, key="user")
DISTINCT = Job("distinct items by user", CLICKS, 3, key="user", aggregates="distinct item")
FAN_OUT = Job("fan out to 10,000 files", full("clicks-10k", 10_000_000), 2.5, key="user", action="files")

STREAMING = [replace(job, peak_mib=STREAMING_MIB) for job in (
    ADULTS, replace(ADULTS, name="census: 13 columns", where=()), PROJECT, FILTER, REVIEWS,
    replace(REVIEWS, name="prose: stray quotes", input=full("stray", PROSE.rows)))]

HEADLINE = STREAMING + [
    replace(fixed_width("fixed width: 4 fields", ""), goal=3, against="cut"),
    Job("gzipped census: 2 columns", gzipped(CENSUS), against="Polars", columns="AGEP,PINCP"),
    replace(PROJECT, name="CRLF clicks: 2 columns", input=full("clicks-crlf", CLICKS.rows), goal=6),
    replace(FILTER, name="quoted clicks: filter", input=full("clicks-quoted", CLICKS.rows), goal=4),
    ANTI, BY_PAGE, BY_USER, DISTINCT, FAN_OUT,
    replace(FAN_OUT, name="fan out to 256 buckets", goal=2, action="buckets"),
    listing("list 400,000 files", tree(400_000)),
]

AVX2 = [replace(job, name=f"AVX2, {job.name}", simd="avx2") for job in HEADLINE
        if not job.input.members and "avx2" in Path("/proc/cpuinfo").read_text().split()]

MEMORY = [replace(job, name=f"in 64 MiB: {name}", goal=1 / 3, against=f"{FANFOLD} -m 8G", options="-m 64M",
                  peak_mib=64, only=("DuckDB",)) for name, job in {
    "distinct items of 1 M groups": DISTINCT,
    "15 M groups": replace(BY_USER, input=full("many-groups", CLICKS.rows)),
    "one group of 15 M values": replace(DISTINCT, input=full("one-group", CLICKS.rows)),
    "a key file of 20 M rows": replace(ANTI, input=full("many-groups", CLICKS.rows),
                                       keys=sample("keys", CLICKS.rows)),
    "one key on half of the rows": replace(DISTINCT, input=full("hot-key", CLICKS.rows)),
}.items()]
