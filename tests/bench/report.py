"""Rows as text: for the terminal, and as Markdown."""
import math
import os
import platform
import re
from pathlib import Path

from contest import Row
from running import RAM

HEADINGS = ["job", "input", "time", "GB/s", "peak", "floor", "fastest peer", "its time", "ratio", "goal"]
WORDS = ("job", "fastest peer", "goal", "wrong or failed")
NOT_MEASURED = "Not measured.\n"

Lines = list[list[str]]


def duration(seconds: float) -> str:
    if math.isinf(seconds):
        return "-"
    return f"{seconds * 1000:.2f} ms" if seconds < 0.01 else f"{seconds:.{3 if seconds < 1 else 2}f} s"


def size(count: int) -> str:
    for unit, factor in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= factor:
            return f"{count / factor:.3g} {unit}"
    return "-"


def mebibytes(count: int) -> str:
    return f"{count / 2**20:.0f} MiB"


def goal(row: Row) -> str:
    job = row.job
    text = f"{job.goal:.2g}×" + f" {job.against} ({row.ratio(job.against):.2f})" * bool(job.against)
    verdict = "met" if row.met else "missed, at the floor" if row.at_floor else "MISSED"
    return text + f", over {job.peak_mib} MiB" * row.over_memory + f": {verdict}"


def cells(row: Row) -> list[str]:
    if row.failure or row.fastest is None:
        return [row.job.name, size(row.size), *["-"] * (len(HEADINGS) - 3), "FAILED"]
    return [row.job.name, size(row.size), duration(row.ours.seconds),
            f"{row.size / row.ours.seconds / 1e9:.2f}" if row.size else "-",
            mebibytes(row.ours.peak), duration(row.floor), row.fastest,
            duration(row.outcomes[row.fastest].seconds), f"{row.ratio():.1f}×", goal(row)]


def details(row: Row) -> str:
    lines = [row.job.name]
    for name, outcome in sorted(row.outcomes.items(), key=lambda item: item[1].seconds):
        note = "" if outcome.repeated else "one run, to a file"
        if outcome.digest != row.answer:
            note = f"{'WRONG' if row.answer else 'unconfirmed'}: {outcome.digest}"
        figures = f"{duration(outcome.seconds):>9} {outcome.peak / 2**20:6.0f} MiB  {note}"
        lines.append(f"  {name:<18}{outcome.fault or figures}".rstrip())
    verdict = f"{row.ratio():.1f}× {row.fastest}; goal {goal(row)}"
    return "\n".join([*lines, f"  FAILED: {row.failure}" if row.failure else f"  {verdict}"])


def ranking(rows: list[Row]) -> str:
    """The worst ratio comes last, where it stays on the screen."""
    table = [HEADINGS, *(cells(row) for row in sorted(rows, key=lambda row: -row.ratio()))]
    widths = [max(map(len, column)) for column in zip(*table)]
    words = [index for index, heading in enumerate(HEADINGS) if heading in WORDS]
    return "\n".join("  ".join(cell.ljust(width) if index in words else cell.rjust(width)
                               for index, (cell, width) in enumerate(zip(line, widths))).rstrip()
                     for line in table)


def hardware() -> str:
    processors = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", processors)
    vectors = " with AVX-512" if "avx512bw" in processors else " with AVX2" if "avx2" in processors else ""
    return (f"{len(os.sched_getaffinity(0))} CPUs of {model[1] if model else platform.machine()}{vectors}, "
            f"{RAM / 2**30:.0f} GiB of memory")


def lines_of(rows: list[Row]) -> Lines:
    """With the peers that gave another answer or none, where any did."""
    lines = [[*HEADINGS, "wrong or failed"]]
    for row in sorted(rows, key=lambda row: -row.ratio()):
        wrong = [name for name, peer in row.peers.items() if name not in row.right and not peer.cut_off]
        lines.append([*cells(row), ", ".join(wrong)])
    return lines if any(line[-1] for line in lines[1:]) else [line[:-1] for line in lines]


def markdown(lines: Lines) -> str:
    rule = ["---" if heading in WORDS else "--:" for heading in lines[0]]
    return "".join(f"| {' | '.join(line)} |\n" for line in [lines[0], rule, *lines[1:]])


def filled(frame: str, tables: dict[str, Lines], versions: dict[str, str]) -> str:
    """Replaces all that stands between <!-- NAME --> and <!-- end -->."""
    peers = ", ".join(f"{name} {version}" for name, version in versions.items() if " " not in name)
    texts = {name: markdown(lines) for name, lines in tables.items()}
    texts["setup"] = f"Measured on {hardware()}.\nPeers: {peers}.\n"
    return re.sub(r"(?s)<!-- (\w+) -->.*?<!-- end -->",
                  lambda old: f"<!-- {old[1]} -->\n\n{texts.get(old[1], NOT_MEASURED)}\n<!-- end -->", frame)
