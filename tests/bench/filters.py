"""A job as a command for each of the Unix filters, or None where the filter has no way to do it."""
import shlex
from functools import partial

from declaration import BUCKETS, Command, Job, items, literal


def pipeline(job: Job, *stages: list[str]) -> Command:
    first, *others = (shlex.join(stage) for stage in stages)
    fed = f"{job.input.unpacker} -dc {job.input.path} | {first}" if job.input.unpacker else job.feed(first)
    return Command(" | ".join([fed, *others]))


def only_projects(job: Job) -> bool:
    return not (job.where or job.add or job.key or job.aggregates)


def cut(job: Job, header: list[str]) -> Command | None:
    positions = [header.index(name) + 1 for name in items(job.columns)]
    if not positions or not only_projects(job) or job.input.quoted or job.input.members:
        return None
    return pipeline(job, ["cut", "-d,", "-f" + ",".join(map(str, positions))])


def tsv_utils(job: Job, header: list[str]) -> Command | None:
    # csv2tsv replaces the line breaks in cells, which is another job.
    if job.add or job.weight or job.separator != "," or job.input.shape in ("prose", "stray", "utf8"):
        return None
    if job.fold or job.action == "files" or any(test.operator == "in" for test in job.where):
        return None
    converted = job.input.shape in ("clicks-quoted", "clicks-crlf")
    common = ["-H"] if converted else ["-H", "--delimiter", ","]
    tests = []
    for column, operator, value in job.where:
        name = {"==": "eq", ">": "gt", ">=": "ge", "~": "regex"}[operator]
        tests += ["--not-empty", column] * isinstance(value, int)
        tests += [f"--str-{name}" if isinstance(value, str) and operator != "~" else f"--{name}",
                  f"{column}:{value}"]
    stages = [["tsv-filter", *common, *tests]] * bool(tests)
    if job.keys:
        exclude = ["--exclude"] * (job.action == "anti")
        stages += [["tsv-join", *common, *exclude, "-f", job.keys.path, "-k", job.key]]
    elif job.action == "unique":
        stages += [["tsv-uniq", *common, "-f", job.key]]
    elif job.action == "buckets":
        command = pipeline(job, ["tsv-split", *common, "-n", str(BUCKETS), "-k", job.key, "--dir", "out"])
        return Command(f"mkdir out && {command.line}")
    elif job.aggregates:
        steps = f"--{job.aggregates}".replace(",", " --").replace("distinct", "unique-count").split()
        stages += [["tsv-summarize", *common, "-x", "-p", "15", *steps] + ["-g", job.key] * bool(job.key)]
    if job.columns:
        # Projecting first sends less through the pipe.
        early = all(test.column in items(job.columns) for test in job.where)
        stages.insert(0 if early else len(stages), ["tsv-select", *common, "-f", job.columns])
    if not stages:
        return None
    if converted:
        return pipeline(job, ["csv2tsv"], *stages)._replace(result="<(tr '\\t' , < stdout)")
    return pipeline(job, *stages)


def xsv_like(program: str, job: Job, header: list[str]) -> Command | None:
    if job.add or job.fold or job.aggregates or job.action in ("unique", "buckets"):
        return None
    stages = [[program, "cat", "rows"]] * bool(job.input.members)
    for column, operator, value in job.where:
        if not isinstance(value, str) or operator not in ("==", "~"):
            return None
        stages += [[program, "search", "-s", column, value if operator == "~" else f"^{value}$"]]
    if job.keys:
        if program == "xsv" or job.piped or job.input.members:
            return None
        return Command(shlex.join([program, "join", f"--left-{job.action}", job.key, job.input.path,
                                   job.key, job.keys.path]))
    stages += [[program, "select", job.columns]] * bool(job.columns)
    stages += [[program, "partition", job.key, "out"]] * (job.action == "files")
    return pipeline(job, *stages or [[program, "fmt", "-t", job.separator]])


def miller(job: Job, header: list[str]) -> Command | None:
    measured = {column for _, column in job.steps if column}
    if job.fold or job.weight or len(measured) > 1 or job.action == "buckets" or "first" in job.aggregates:
        return None
    verbs = []
    for column, operator, value in job.where:
        if operator == "in":
            return None
        # Miller reads a number with leading zeros as text.
        padded = job.input.shape == "census"
        cell = f"is_not_empty(${column}) && int(${column}, 10)" if padded else f"${column}"
        verbs += [["filter", f"{cell} {operator.replace('~', '=~')} {literal(value)}"]]
    verbs += [["put", "$added = " + job.arithmetic(lambda name: f"${name}")]] * bool(job.add)
    if job.keys:
        keep = ["--np", "--ur"] if job.action == "anti" else []
        verbs += [["join", *keep, "-j", job.key, "-f", job.keys.path]]
    elif job.action == "unique":
        verbs += [["head", "-n", "1", "-g", job.key]]
    elif job.action == "files":
        verbs += [["split", "-g", job.key, "--prefix", "out/part"]]
    elif job.aggregates:
        functions = ",".join(how.replace("distinct", "distinct_count") for how, _ in job.steps)
        grouping = ["-g", job.key] * bool(job.key)
        verbs += [["stats1", "-a", functions, "-f", min(measured or header), *grouping]]
    verbs += [["cut", "-o", "-f", job.columns + ",added" * bool(job.add)]] * bool(job.columns)
    chain = [word for verb in verbs or [["cat"]] for word in ["then", *verb]][1:]
    lenient = ["--lazy-quotes"] * (job.input.shape == "stray")
    command = pipeline(job, ["mlr", "--csv", *lenient, "--ofs", job.separator, *chain])
    return Command("mkdir out && " * (job.action == "files") + command.line)


# Each aggregate's update and result, given its array, its cell and the weight.
AWK_AGGREGATES = {
    "count": ("", "n[k]"),
    "sum": ("{0}[k] += {1}", "{0}[k]"),
    "mean": ('if ({1} != "") {{ {0}[k] += {1} * {2}; {0}w[k] += {2} }}', "{0}[k] / {0}w[k]"),
    "min": ("if (n[k] == 1 || {1} < {0}[k]) {0}[k] = {1} + 0", "{0}[k]"),
    "max": ("if (n[k] == 1 || {1} > {0}[k]) {0}[k] = {1} + 0", "{0}[k]"),
    "distinct": ("if (!seen[k, {1}]++) {0}[k]++", "{0}[k]"),
    "first": ("if (n[k] == 1) {0}[k] = {1}", "{0}[k]"),
    "last": ("{0}[k] = {1}", "{0}[k]"),
}


def awk(program: str, job: Job, header: list[str]) -> Command | None:
    if job.input.quoted or job.fold == "ignore-case" or job.action == "buckets":
        return None

    def cell(name: str) -> str:
        return f"${header.index(name) + 1}"

    begin = ['OFMT = CONVFMT = "%.15g"', f'OFS = "{job.separator}"']
    begin += [r'RS = "\r\n"'] * (job.input.shape == "clicks-crlf")
    key = " FS ".join(cell(name) + " + 0" * (job.fold == "numeric") for name in items(job.key)) or '""'
    tests = []
    for column, operator, value in job.where:
        if isinstance(value, tuple):
            begin += [f'split("{" ".join(value)}", list, " "); for (i in list) listed[list[i]]']
        tests += [f"{cell(column)} in listed" if operator == "in"
                  else f"{cell(column)}{' + 0' * isinstance(value, int)} {operator} {literal(value)}"]
    if job.keys:
        begin += [f'while ((getline line < "{job.keys.path}") > 0) keys[line]']
        tests += ["!" * (job.action == "anti") + f"({key} in keys)"]
    tests += [f"!seen[{key}]++"] * (job.action == "unique")

    cells = ", ".join([cell(name) for name in items(job.columns)] + [job.arithmetic(cell)] * bool(job.add))
    heading = step = "$1 = $1; " * (job.separator != ",") + f"print {cells}"
    end = ""
    if job.action == "files":
        heading = "top = $0"
        step = f'f = "out/" {key}; if (!(f in made)) {{ made[f]; print top > f }} print > f'
    elif job.aggregates:
        weight = cell(job.weight) if job.weight else "1"
        updates, results = zip(*([form.format(f"a{index}", column and cell(column), weight)
                                  for form in AWK_AGGREGATES[how]]
                                 for index, (how, column) in enumerate(job.steps)))
        heading, step = 'print "header"', "\n".join([f"k = {key}; n[k]++", *updates])
        end = f"END {{ for (k in n) print {'k, ' * bool(job.key)}{', '.join(results)} }}"
    text = (f"BEGIN {{ {'; '.join(begin)} }} FNR == 1 {{ if (NR == 1) {{ {heading} }} next }} "
            f"{' && '.join(tests)} {{ {step} }} {end}")
    return Command("mkdir out && " * (job.action == "files") + pipeline(job, [program, "-F,", text]).line)


xsv, qsv = partial(xsv_like, "xsv"), partial(xsv_like, "qsv")
mawk, gawk = partial(awk, "mawk"), partial(awk, "gawk")
