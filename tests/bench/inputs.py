"""The inputs, and how each is made. They are kept in the data folder from one run to the next."""
import hashlib
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

SMALLEST = 100


@dataclass(frozen=True)
class Input:
    name: str
    shape: str
    rows: int
    # Shell that turns the generator's output into the file or folder $out. It may use $rows.
    recipe: str = "cat > $out"
    # What a program is given, if that is not the input itself.
    members: str = ""

    @property
    def path(self) -> str:
        """As seen from the folder in which jobs run, which is inside the data folder."""
        return f"../{self.name}"

    @property
    def pattern(self) -> str:
        return self.path + self.members

    @property
    def unpacker(self) -> str:
        return {"gz": "igzip", "zst": "zstd"}.get(self.name.rpartition(".")[2], "")

    @property
    def quoted(self) -> bool:
        return self.shape in ("prose", "stray", "utf8", "clicks-quoted")


def full(shape: str, rows: int, suffix: str = "csv") -> Input:
    return Input(f"{shape}.{suffix}", shape, rows)


def sample(shape: str, rows: int) -> Input:
    return Input(f"{shape}-{rows}.csv", shape, rows)


def gzipped(plain: Input) -> Input:
    return replace(plain, name=f"{plain.name}.gz", recipe="pigz > $out")


def zstd_compressed(plain: Input) -> Input:
    return replace(plain, name=f"{plain.name}.zst", recipe="zstd -q > $out")


def split(plain: Input, files: int) -> Input:
    """A folder of files that each have the header, and `list`, which names them."""
    program = ('NR == 1 { header = $0; next } (NR - 2) % each == 0 { close(file); '
               'file = sprintf("%s/%05d.csv", out, n++); print header > file } { print > file }')
    name = f"{plain.name}.{files}"
    return replace(plain, name=name, members="/*.csv", recipe=(
        f"mkdir $out && mawk -v out=$out -v each=$((rows / {files} + (rows < {files}))) '{program}' && "
        f"ls $out | sed 's|^|../{name}/|' > $out.list && mv $out.list $out/list"))


def subtotals(clicks: Input, parts: int) -> Input:
    """What the peers merge: for each part of a click log, each user's count and sum of prices."""
    program = ('function flush(file) { file = out "/" part++ ".csv"; print "user,n,price" > file; '
               'for (u in n) printf "%s,%d,%.2f\\n", u, n[u], s[u] > file; delete n; delete s } '
               'NR > 1 { n[$1]++; s[$1] += $5; if (NR % each == 0) flush() } END { flush() }')
    return replace(clicks, name=f"{clicks.name}.subtotals", members="/*.csv",
                   recipe=f"mkdir $out && mawk -F, -v out=$out -v each=$((rows / {parts} + 1)) '{program}'")


def tree(files: int) -> Input:
    """Empty files, 200 in a folder, half of them .txt."""
    program = ('NR > 1 { folder = int((NR - 2) / 200); '
               'printf "%02d/%02d/%s.%s\\n", folder / 50, folder % 50, $1, NR % 2 ? "txt" : "dat" }')
    return Input(f"tree-{files}", "keys", files, members="/*/*", recipe=(
        f"mkdir $out && cd $out && mawk '{program}' > .names && cut -c1-5 .names | uniq | xargs mkdir -p && "
        "xargs touch < .names && rm .names"))


class Store:
    def __init__(self, folder: Path, generator: Path, scale: float) -> None:
        self.folder = folder if scale == 1 else folder / f"scale-{scale:g}"
        self.generator = generator
        self.scale = scale
        self.folder.mkdir(parents=True, exist_ok=True)

    def provide(self, wanted: Input) -> None:
        """Makes the input, unless the same recipe made it already from the same first rows."""
        rows = max(SMALLEST, round(wanted.rows * self.scale))
        script = (f"out={wanted.name}.new rows={rows}; rm -rf $out && "
                  f'"$0" {wanted.shape} $rows | ({wanted.recipe}) && '
                  f"rm -rf {wanted.name} && mv $out {wanted.name}")
        signature = hashlib.sha256(script.encode() + self._generate(wanted, SMALLEST)).hexdigest()
        stamp = self.folder / f".{wanted.name}.made"
        if (self.folder / wanted.name).exists() and stamp.exists() and stamp.read_text() == signature:
            return
        print(f"making {self.folder / wanted.name}", flush=True)
        subprocess.run(["bash", "-o", "pipefail", "-c", script, self.generator], cwd=self.folder, check=True)
        stamp.write_text(signature)

    def header(self, table: Input) -> list[str]:
        return [name.strip('" \r\n') for name in self._generate(table, 0).decode().split(",")]

    def size(self, table: Input) -> int:
        return sum(path.stat().st_size for path in self.folder.glob(table.name + table.members)
                   if path.is_file())

    def _generate(self, table: Input, rows: int) -> bytes:
        return subprocess.check_output([self.generator, table.shape, str(rows)])
