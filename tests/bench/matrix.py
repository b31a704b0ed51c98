"""Every option, interface, size and shape. Each job changes one thing about a base job."""
import platform
import shlex
from dataclasses import replace

from declaration import FANFOLD, Command, Job, Test
from engines import duckdb_line, polars_line
from inputs import Input, gzipped, sample, split, subtotals, tree, zstd_compressed
from jobs import (ADULTS, ANTI, BY_PAGE, BY_USER, CART, DISTINCT, FAN_OUT, FILTER, KEYS, PROJECT, REVIEWS,
                  by_hand, fixed_width, listing)

# The rows that make about 200 MB.
ROWS = {"census": 300_000, "prose": 800_000, "utf8": 100_000, "narrow": 30_000_000, "wide": 25_000,
        "floats": 3_200_000, "web": 2_000_000, "spellings": 8_000_000, "weather": 7_500_000}


def medium(shape: str) -> Input:
    return sample(shape, ROWS.get(shape, 5_000_000))


def base(name: str, job: Job, shape: str = "") -> Job:
    return replace(job, name=name, input=medium(shape or job.input.shape), goal=2)


def instead(job: Job, name: str, line: str, result: str = "stdout") -> Job:
    """The same result by another command of Fanfold's."""
    return replace(job, name=name, by_hand={FANFOLD: Command(line, result)})


LOG = medium("clicks")
project, keep, total = base("project", PROJECT), base("filter", FILTER), base("sum", BY_USER)
anti, census, prose = base("anti-join", ANTI), base("census job", ADULTS), base("prose", REVIEWS)
fan_out = base("fan-out", FAN_OUT)
buckets = replace(fan_out, name="buckets", action="buckets")
unique, distinct = Job("--unique", LOG, key="user", action="unique"), base("--distinct", DISTINCT)
SQL_TEXT = "read_csv('{}', quote='\"', escape='\"', all_varchar=true)"
TEXT = "pl.scan_csv('{}', infer_schema=False)"


def through_each_interface() -> list[Job]:
    sources = {"gzip": gzipped(LOG), "zstd": zstd_compressed(LOG), "10,000 files": split(LOG, 10_000)}
    return [
        project, keep, total, anti,
        *(replace(job, name=f"{job.name} from {name}", input=source)
          for job in (project, keep, total, anti, buckets) for name, source in sources.items()),
        *(replace(job, name=f"{job.name} from a pipe", piped=True)
          for job in (project, keep, total, anti, fan_out)),
        replace(census, name="census columns from a pipe", where=(), piped=True, goal=2.5,
                against="tsv-utils"),
        *(replace(job, name=f"{job.name} to a {output}", output=output)
          for job in (project, keep, total, anti) for output in ("file", "pipe")),
        replace(project, name="project to gzip", output="gzip", only=("Polars", "tsv-utils")),
        replace(project, name="project to zstd", output="zstd", only=("Polars", "tsv-utils")),
        *(instead(replace(project, output="file"), f"project to {option}",
                  f"csvproject -c user,item {option} out {{}}", "out") for option in ("-o", "--sink")),
    ]


def at_each_size() -> list[Job]:
    few = sample("clicks", 100)
    walk = "BEGIN { while ((\"find $(realpath {}) -name '*.txt' | sort\" | getline) > 0) print }"
    short = listing("list", tree(100))
    return [
        *(replace(job, name=f"{job.name} 100 rows", input=few, keys=job.keys and sample("keys", 100), goal=1,
                  against="gawk", only=("gawk", "mawk", "xsv", "tsv-utils"))
          for job in (project, keep, total, anti, replace(fan_out, key="page"))),
        replace(short, name="list 100 files", goal=1, against="gawk",
                by_hand={**short.by_hand, "gawk": Command(shlex.join(["gawk", walk]))}),
        *(replace(job, name=f"{job.name} 10 MB", input=sample("clicks", 240_000))
          for job in (project, keep, total, anti, buckets)),
        replace(PROJECT, name="project 1 GB from a pipe", piped=True, goal=2),
        replace(PROJECT, name="project 1 GB to a file", output="file", goal=2),
    ]


def on_each_processor() -> list[Job]:
    oldest = ("portable", "sse4" if platform.machine() == "x86_64" else "neon")
    return [
        *(replace(job, name=f"{job.name} on 1 CPU", one_cpu=True)
          for job in (project, census, total, anti, buckets)),
        *(replace(job, name=f"{job.name} with {simd}", simd=simd, goal=1, against="xsv")
          for simd in oldest for job in (project, replace(census, name="census columns", where=()), prose)),
    ]


SHAPES = [
    Job("2 columns: project", medium("narrow"), columns="y"),
    Job("2 columns: sum", medium("narrow"), key="x", aggregates="sum y"),
    Job("2,000 columns: filter", medium("wide"), columns="c2,c1000,c1999", where=(Test("c1500", ">", 500),)),
    base("long UTF-8: project", REVIEWS, "utf8"),
    base("quoted cells: sum", BY_PAGE, "clicks-quoted"),
    base("CRLF: filter", FILTER, "clicks-crlf"),
    Job("17 digits: filter", medium("floats"), where=(Test("x", ">", 5),)),
    Job("17 digits: sum and mean", medium("floats"), key="sensor", aggregates="sum x,mean y"),
    Job("UUID keys: sum", medium("web"), key="uuid", aggregates="count,sum bytes"),
    Job("URL keys: distinct", medium("web"), key="url", aggregates="distinct uuid"),
    replace(total, name="keys of two columns: sum", key="page,item"),
    base("sorted keys: sum", BY_USER, "sorted"),
    base("one hot key: distinct", DISTINCT, "hot-key"),
    base("one hot key: sum", BY_USER, "hot-key"),
    replace(distinct, name="5 keys: distinct", key="page", aggregates="distinct user"),
    replace(fan_out, name="5 keys: fan-out", key="page"),
    replace(unique, name="keys of two columns: --unique", key="user,item"),
    Job("URL keys: --unique", medium("web"), key="url", action="unique"),
    Job("2,000 columns: sum of 200", medium("wide"),
        aggregates=",".join(f"sum c{column}" for column in range(1, 2000, 10))),
]

OPTIONS = [
    Job("regex on prose", prose.input, against="Polars", where=(Test("text", "~", "refund #[0-9]+5"),)),
    Job("count by two census columns", census.input, against="Polars", key="ST,SEX", aggregates="count"),
    Job("-D", LOG, separator=";", by_hand={"tr": Command("tr , ';' < {}")}),
    Job("-D on quoted cells", medium("clicks-quoted"), separator=";"),
    Job("regex without a literal", LOG, where=(Test("user", "~", "[0-3]+[56]$"),)),
    Job("-a division", LOG, columns="user", add="price / 3"),
    Job("in 1,000 values", LOG, where=(Test("item", "in", tuple(f"i{n * 199:06}" for n in range(1000))),)),
    Job("-a arithmetic", LOG, columns="user", add="price * 1.2 + 3"),
    Job("dates compared", medium("weather"), where=(Test("date", ">=", "2006-07-01"),)),
    unique,
    distinct,
    Job("-i", medium("spellings"), key="name", fold="ignore-case", aggregates="count"),
    Job("--numeric", medium("spellings"), key="code", fold="numeric", aggregates="count"),
    Job("--mean --min --max", LOG, key="item", aggregates="mean price,min price,max price"),
    Job("--first --last", LOG, key="item", aggregates="first user,last user"),
    Job("--weight", census.input, key="ST", aggregates="mean PINCP", weight="PWGTP"),
    Job("-w without a key", LOG, where=CART, aggregates="count,sum price"),
    Job("whole rows of 10,000 files", split(LOG, 10_000)),
    replace(anti, name="--semi", action="semi"),
    replace(project, name="--keep-spaces --keep-blank", options="--keep-spaces --keep-blank"),
    replace(project, name="--quote none", options="--quote none"),
    replace(fan_out, name="--append", options="--append"),
    instead(anti, "--rest", f"csvantijoin -k user {KEYS.path} --rest /dev/null {{}}"),
    instead(project, "-x", "csvproject -x ts,page,price {}"),
    instead(keep, "-v", "csvfilter -v 'page != \"cart\" || price <= 450' {}"),
    instead(prose, "--part",
            "for i in 1 2 3 4; do csvproject -c id,text,author --part $i/4 --header-once {}; done"),
    instead(total, "--partial", "csvfanin -k user --count --sum price --partial {}",
            "<(csvfanin --merge stdout)"),
    fixed_width("--fixed --bytes", "--bytes"),
]


def adding(name: str, table: Input, kept: str, ours: str, polars: str, duckdb: str) -> Job:
    return by_hand(name, table, f"csvproject -c {kept} -a {shlex.quote(f'added={ours}')} {{}}",
                   Polars=polars_line(f"{TEXT}.select({kept!r}, added={polars})"),
                   DuckDB=duckdb_line(f"SELECT {kept}, {duckdb} AS added FROM {SQL_TEXT}"))


def functions() -> list[Job]:
    utf8 = medium("utf8")
    return [
        adding("-a replace", LOG, "user", 'replace(item, /0+/, "x")', "c('item').str.replace_all('0+', 'x')",
               "regexp_replace(item, '0+', 'x', 'g')"),
        adding("-a replace with groups", LOG, "user", r'replace(item, /(\d\d)(\d+)/, "\\2-\\1")',
               r"c('item').str.replace_all(r'(\d\d)(\d+)', '$2-$1')",
               r"regexp_replace(item, '(\d\d)(\d+)', '\2-\1', 'g')"),
        adding("-a replace in prose", prose.input, "id", r'replace(text, /\s+/, " ")',
               r"c('text').str.replace_all(r'\s+', ' ')", r"regexp_replace(text, '\s+', ' ', 'g')"),
        adding("-a replace words in prose", prose.input, "id", r'replace(text, /\b(was|and)\b/, "-")',
               r"c('text').str.replace_all(r'\b(was|and)\b', '-')",
               r"regexp_replace(text, '\b(was|and)\b', '-', 'g')"),
        adding("-a replace across words", prose.input, "id", r'replace(text, /(\w+), /, "\\1; ")',
               r"c('text').str.replace_all(r'(\w+), ', '${1}; ')",
               r"regexp_replace(text, '(\w+), ', '\1; ', 'g')"),
        adding("-a substr", LOG, "user", "substr(ts, 3, 4)", "c('ts').str.slice(2, 4)",
               "substr(ts, 3, 4)"),
        adding("long UTF-8: -a lower", utf8, "id", "lower(text)", "c('text').str.to_lowercase()",
               "lower(text)"),
        adding("long UTF-8: -a len", utf8, "id", "len(text)", "c('text').str.len_chars()", "length(text)"),
        replace(by_hand(
            "long UTF-8: -i", utf8, "csvfanin -i --distinct text {}",
            Polars=polars_line(f"{TEXT}.select(c('text').str.to_lowercase().str.normalize().n_unique())"),
            DuckDB=duckdb_line(f"SELECT count(DISTINCT nfc_normalize(lower(text))) FROM {SQL_TEXT}")),
            computes=True),
        replace(by_hand(
            "--min --max of dates", medium("weather"), "csvfanin -k wban --min date --max date {}",
            Polars=polars_line(f"{TEXT}.group_by('wban').agg(a=c('date').min(), z=c('date').max())"),
            DuckDB=duckdb_line("SELECT wban, min(date), max(date) FROM '{}' GROUP BY 1")),
            key="wban", computes=True),
        Job("17 digits: -a product", medium("floats"), columns="sensor", add="x * y"),
    ]


def reading_options() -> list[Job]:
    """Jobs for which each peer has options of its own."""
    stripped = f"{TEXT}.rename(str.strip).select(pl.all().str.strip_chars())"
    ledger = ("pl.read_csv('{}', separator=';', encoding='latin1', infer_schema=False).lazy()"
              ".filter(c('booked').str.to_date('%d.%m.%Y') >= pl.date(2020, 1, 1)).group_by('note').agg("
              "c('amount').str.replace_all('.', '', literal=True).str.replace(',', '.')"
              ".cast(pl.Float64).max())")
    ranges = ("t = pl.scan_csv('{}').select(pl.all().min().name.prefix('least'), pl.all().max()).collect(); "
              "r = [str(v) for v in t.row(0)]; pl.LazyFrame([t.columns[5:], r[:5], r[5:]])")
    words = "<(mawk -v OFS=, '/[a-z]/ { $1 = $1; print }' stdout)"
    parts = subtotals(LOG, 16)
    return [
        by_hand("--trim", medium("clicks-padded"), "csvproject --trim {}", Polars=polars_line(stripped),
                qsv="qsv input --trim-headers --trim-fields {}", Miller="mlr --csv clean-whitespace {}"),
        by_hand("padded cells: filter", medium("clicks-padded"),
                Command("csvfilter 'price > 450' {}", "<(tr -d ' ' < stdout)"),
                Polars=polars_line(f"{stripped}.filter(c('price').cast(pl.Float64) > 450)"),
                mawk=Command("mawk -F, 'NR == 1 || $5 + 0 > 450' {}", "<(tr -d ' ' < stdout)")),
        by_hand("--pad", medium("ragged"), "csvproject --pad {}", Polars=polars_line(TEXT),
                xsv="xsv fixlengths -l 5 {}"),
        by_hand("--rejects", medium("ragged"), "csvproject --rejects out {}",
                mawk="mawk -F, 'NF == 5 { print; next } { print > \"out\" }' {}",
                DuckDB=duckdb_line("FROM read_csv('{}', all_varchar=true, store_rejects=true)")),
        replace(by_hand(
            "--na", medium("weather"), "csvfanin -k wban --sum hp --na M,T {}",
            Polars=polars_line("pl.scan_csv('{}', null_values=['M', 'T'])"
                               ".group_by('wban').agg(c('hp').sum())"),
            DuckDB=duckdb_line("SELECT wban, sum(hp) FROM read_csv('{}', nullstr=['M', 'T']) GROUP BY 1")),
            key="wban", computes=True),
        replace(by_hand(
            "--encoding --decimal-comma --thousands --date-format", medium("ledger"),
            Command("csvfanin --encoding latin1 --decimal-comma --thousands . --date-format %d.%m.%Y "
                    "-w 'booked >= 2020-01-01' -k note --max amount {}", "<(tr -d . < stdout | tr ',;' .,)"),
            Polars=polars_line(ledger),
            DuckDB=duckdb_line(
                "SELECT note, max(amount) FROM read_csv('{}', encoding='latin-1', delim=';', "
                "dateformat='%d.%m.%Y', decimal_separator=',', thousands='.', types={amount: DOUBLE}) "
                "WHERE booked >= '2020-01-01' GROUP BY 1")
        ), key="note", computes=True),
        replace(by_hand(
            "--describe", LOG, Command("csvproject --describe {}", "<(cut -d, -f2,5,6 stdout)"),
            Polars=polars_line(ranges),
            xsv=Command("xsv stats {}", "<(cut -d, -f1,4,5 stdout)")), computes=True),
        by_hand("--table", sample("clicks", 1_000_000), Command("csvproject --table {}", words),
                Miller=Command("mlr --icsv --opprint cat {}", words), xsv=Command("xsv table {}", words),
                **{"tsv-utils": Command("tsv-pretty -H -d, {}", words)}),
        replace(by_hand(
            "--merge", LOG, "csvfanin --merge state-*",
            Polars=polars_line(f"pl.scan_csv('{parts.pattern}').group_by('user').agg(pl.all().sum())"),
            DuckDB=duckdb_line(f"SELECT user, sum(n), sum(price) FROM '{parts.pattern}' GROUP BY 1")),
            key="user", computes=True, needs=(parts,), prepare=(
                "for i in {1..16}; do csvfanin -k user --count --sum price --partial --part $i/16 "
                f"-o state-$i {LOG.path}; done")),
    ]


MATRIX = [*through_each_interface(), *at_each_size(), *on_each_processor(), *SHAPES, *OPTIONS,
          *functions(), *reading_options()]
