"""What a job is, and the command with which Fanfold does it."""
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inputs import Input

FANFOLD = "Fanfold"


class Command(NamedTuple):
    """Shell, run in a scratch folder where it may write `out*`. Its standard output is the file `stdout`."""
    line: str
    # The file, folder or <(command) that holds the table to compare.
    result: str = "stdout"


class Test(NamedTuple):
    column: str
    operator: Literal["==", ">", ">=", "~", "in"]
    value: str | int | tuple[str, ...]


@dataclass(frozen=True)
class Job:
    name: str
    input: Input
    # How many times as fast as `against` Fanfold should be: a peer, "Fanfold OPTIONS", or the fastest peer.
    goal: float = 2
    against: str = ""
    peak_mib: int = 0

    # The result. Lists are split at commas.
    columns: str = ""
    where: tuple[Test, ...] = ()
    add: str = ""  # Arithmetic, which becomes the column `added`.
    key: str = ""
    fold: Literal["", "ignore-case", "numeric"] = ""
    aggregates: str = ""  # As in "count,sum price".
    weight: str = ""
    action: Literal["", "unique", "anti", "semi", "files", "buckets"] = ""
    keys: Input | None = None
    separator: str = ","

    # The way to it.
    piped: bool = False
    output: Literal["null", "file", "pipe", "gzip", "zstd"] = "null"
    one_cpu: bool = False
    simd: str = ""
    options: str = ""

    # What the fields above cannot say. In these commands, {} is the input.
    by_hand: Mapping[str, Command] = field(default_factory=dict)
    only: tuple[str, ...] | None = None  # The peers whose commands are derived, if not all.
    prepare: str = ""  # Run once for Fanfold, and not timed.
    needs: tuple[Input, ...] = ()
    computes: bool = False

    @property
    def steps(self) -> list[tuple[str, str]]:
        """Each aggregate's function and column."""
        return [(text.partition(" ")[0], text.partition(" ")[2]) for text in items(self.aggregates)]

    @property
    def numbers(self) -> list[str]:
        """The columns that go into arithmetic."""
        summed = [column for function, column in self.steps if function in ("sum", "mean", "min", "max")]
        keys = items(self.key) if self.fold == "numeric" else []
        return list(dict.fromkeys(summed + keys + items(self.weight) + re.findall(NAME, self.add)))

    @property
    def computed(self) -> bool:
        return bool(self.computes or self.aggregates or self.add)

    @property
    def ordered(self) -> bool:
        return not (self.key or self.aggregates)

    @property
    def scales_with_rows(self) -> bool:
        """Not so where it opens thousands of files, however short."""
        return not self.input.members and self.action != "files"

    @property
    def inputs(self) -> list[Input]:
        return [self.input, self.keys] if self.keys else [self.input]

    def arithmetic(self, column: Callable[[str], str]) -> str:
        return re.sub(NAME, lambda name: column(name[0]), self.add)

    def feed(self, line: str) -> str:
        """Gives a program its input, as a name or through a pipe."""
        return f"cat {self.input.path} | {line}" if self.piped else f"{line} {self.input.pattern}"


NAME = r"[A-Za-z]\w*"
BUCKETS = 256
# Hashes differ between programs, so buckets are compared as one table.
ALL_BUCKETS = "<(echo header; tail -qn+2 $(find out -type f ! -name '.*'))"
UNPACKED = {"gzip": "<(pigz -dc out.gz)", "zstd": "<(zstd -dc out.zst)"}
COMPRESSORS = {"gzip": "igzip -c -1 > out.gz", "zstd": "zstd -q -1 -T0 > out.zst"}


def items(text: str) -> list[str]:
    return text.split(",") if text else []


def literal(value: str | int | tuple[str, ...], quote: str = '"') -> str:
    if isinstance(value, tuple):
        return ", ".join(literal(member, quote) for member in value)
    return str(value) if isinstance(value, int) else quote + value + quote


def fanfold(job: Job) -> Command:
    tests = []
    for column, operator, value in job.where:
        forms = {"~": f"/{value}/", "in": f"({literal(value)})"}
        tests.append(f"{column} {operator} {forms.get(operator, literal(value))}")
    where = " && ".join(tests)
    filtering = ["-w", where] if where else []
    if job.keys:
        words = ["csvantijoin", "-k", job.key, job.keys.path, *filtering]
        words += ["--semi"] * (job.action == "semi")
    elif job.action == "unique":
        words = ["csvfilter", "--unique", job.key]
    elif job.action:
        words = ["csvfanout", "-k", job.key, "-o", "out", "-q", *filtering]
        words += ["--buckets", str(BUCKETS)] * (job.action == "buckets")
    elif job.aggregates:
        words = ["csvfanin", *filtering]
        words += ["-k", job.key] * bool(job.key) + ["--weight", job.weight] * bool(job.weight)
        words += [word for step in items(job.aggregates) for word in f"--{step}".split()]
    else:
        words = ["csvfilter", where] if where else ["csvproject"]
    words += ["-c", job.columns] * bool(job.columns) + ["-a", f"added={job.add}"] * bool(job.add)
    words += [f"--{job.fold}"] * bool(job.fold) + ["-D", job.separator] * (job.separator != ",")
    words += {"gzip": ["-o", "out.gz"], "zstd": ["-o", "out.zst"]}.get(job.output, [])
    line = shlex.join(words + shlex.split(job.options))
    line = f"{line} -T {job.input.path}/list" if job.input.members else job.feed(line)
    return Command(line, result_of(job))


def result_of(job: Job) -> str:
    return {"files": "out", "buckets": ALL_BUCKETS}.get(job.action, UNPACKED.get(job.output, "stdout"))
