"""A job as a query for Polars and for DuckDB. Neither is made to sort, or to parse what it only copies."""
import shlex

from declaration import BUCKETS, Command, Job, items, literal

# DuckDB deletes its target when it fails, and under root that would be the system's /dev/stdout.
STDOUT = "'/proc/self/fd/1'"


def polars_line(query: str, sink: str = f"sink_csv({STDOUT})") -> str:
    return shlex.join(["python", "-c", f"import polars as pl, sys; c = pl.col; {query}.{sink}"])


def duckdb_line(query: str, target: str = f"{STDOUT} (use_tmp_file false)", settings: str = "") -> str:
    return shlex.join(["duckdb", "-c", f"{settings}COPY ({query}) TO {target}"])


def piped(job: Job, line: str) -> str:
    return job.feed(line) if job.piped else line


def read_as_numbers(job: Job) -> list[str]:
    """A column that is also copied stays text, and is cast where it is tested."""
    unwritten = [test.column for test in job.where if isinstance(test.value, int)
                 and (job.aggregates or job.columns) and test.column not in items(job.columns)]
    return job.numbers + unwritten


def polars_query(job: Job) -> str:
    types = ", ".join(f"{name!r}: pl.Float64" for name in read_as_numbers(job))
    source = "sys.stdin.buffer" if job.piped else repr(job.input.pattern)
    query = f"pl.scan_csv({source}, infer_schema=False, schema_overrides={{{types}}})"
    for column, operator, value in job.where:
        cast = ".cast(pl.Float64)" if isinstance(value, int) else ""
        forms = {"~": f".str.contains({value!r})", "in": f".is_in([{literal(value)}])"}
        query += f".filter(c({column!r}){cast}{forms.get(operator, f' {operator} {value!r}')})"
    if job.add:
        query += f".with_columns(added={job.arithmetic(lambda name: f'c({name!r})')})"
    keys = ", ".join(f"c({name!r})" + ".str.to_lowercase()" * (job.fold == "ignore-case")
                     for name in items(job.key))
    if job.keys:
        query += f".join(pl.scan_csv({job.keys.path!r}, infer_schema=False), on=[{keys}], how={job.action!r})"
    if job.action == "unique":
        query += f".unique({items(job.key)}, keep='first')"
    if job.aggregates:
        forms = {"count": "pl.len()", "distinct": "c({0!r}).n_unique()"}
        if job.weight:
            forms["mean"] = "(c({0!r}) * c({2!r})).sum() / c({2!r}).filter(c({0!r}).is_not_null()).sum()"
        results = ", ".join(f"r{index}=" + forms.get(how, "c({0!r}).{1}()").format(column, how, job.weight)
                            for index, (how, column) in enumerate(job.steps))
        query += f".group_by({keys}).agg({results})" if keys else f".select({results})"
    return query + f".select({items(job.columns) + ['added'] * bool(job.add)})" * bool(job.columns)


def polars(job: Job, header: list[str]) -> Command | None:
    if job.action == "buckets":
        bucket = f"(c({job.key!r}).hash() % {BUCKETS}).alias('bucket')"
        target = f"pl.PartitionBy('out', key={bucket}, include_key=False)"
    else:
        target = f"pl.PartitionBy('out', key={job.key!r})" if job.action == "files" else STDOUT
    sink = f"sink_csv({target}, separator={job.separator!r}, maintain_order={job.ordered})"
    return Command(piped(job, polars_line(polars_query(job), sink)))


def polars_in_memory(job: Job, header: list[str]) -> Command | None:
    """The other engine of Polars, which is the faster one for some groupings."""
    if not job.key or not (job.aggregates or job.action == "unique"):
        return None
    return Command(piped(job, polars_line(polars_query(job), "collect().write_csv(sys.stdout.buffer)")))


def duckdb_query(job: Job, header: list[str]) -> str:
    numbers = read_as_numbers(job)
    types = ", ".join(f"{name}: {'DOUBLE' if name in numbers else 'TEXT'}" for name in header)
    source = "/dev/stdin" if job.piped else job.input.pattern
    dialect = "auto_detect=false, header=true, quote='\"', escape='\"'"
    table = f"read_csv('{source}', {dialect}, columns={{{types}}}) AS data"
    keys = ", ".join(f"lower({name})" if job.fold == "ignore-case" else name for name in items(job.key))
    if job.keys:
        table += f" {job.action} JOIN read_csv('{job.keys.path}', header=true) AS keys USING ({keys})"
    if job.action == "unique":
        table = f"(SELECT *, row_number() OVER () AS n FROM {table})"
        firsts = ", ".join(f"arg_min({name}, n)" for name in header)
        return f"SELECT {firsts} FROM {table} GROUP BY {keys}"
    tests = []
    for column, operator, value in job.where:
        cell, text = column + "::DOUBLE" * isinstance(value, int), literal(value, "'")
        forms = {"~": f"regexp_matches({cell}, {text})", "in": f"{cell} IN ({text})"}
        tests.append(forms.get(operator, f"{cell} {operator} {text}"))
    table += f" WHERE {' AND '.join(tests)}" * bool(tests)
    if not job.aggregates:
        bucket = f", hash({keys}) % {BUCKETS} AS bucket" * (job.action == "buckets")
        return f"SELECT {job.columns or '*'}{f', {job.add}' * bool(job.add)}{bucket} FROM {table}"
    forms = {"count": "count(*)", "distinct": "count(DISTINCT {0})"}
    if job.weight:
        forms["mean"] = "weighted_avg({0}, {2})"
    results = [forms.get(how, "{1}({0})").format(column, how, job.weight) for how, column in job.steps]
    return f"SELECT {', '.join([keys] * bool(keys) + results)} FROM {table} GROUP BY ALL"


def duckdb(job: Job, header: list[str]) -> Command | None:
    if any(how in ("first", "last") for how, _ in job.steps):
        return None  # Its threads do not keep the order of rows within a group.
    settings = "SET threads=1; " * job.one_cpu + "SET preserve_insertion_order=false; " * (not job.ordered)
    target = f"{STDOUT} (use_tmp_file false, delimiter '{job.separator}')"
    if job.action in ("files", "buckets"):
        settings += "SET partitioned_write_max_open_files=15000; "
        by = f"{job.key}, write_partition_columns true" if job.action == "files" else "bucket"
        target = f"'out' (format csv, partition_by {by})"
    return Command(piped(job, duckdb_line(duckdb_query(job, header), target, settings)))
