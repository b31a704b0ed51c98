"""What runs leave in the data folder, row by row, so that any of them can be measured again."""
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from contest import Row
from declaration import Job
from running import Outcome


class Records:
    def __init__(self, folder: Path, binaries: Path) -> None:
        self.path = folder / "records.json"
        tools = b"".join(path.read_bytes() for path in sorted(binaries.glob("*")))
        self.build = hashlib.sha256(tools).hexdigest()
        self.saved = {part: {} for part in ("peers", "versions", "rows", "studies", "builds")} | (
            json.loads(self.path.read_text()) if self.path.exists() else {})

    def peers(self) -> dict[str, Outcome]:
        return {key: Outcome(**fields) for key, fields in self.saved["peers"].items()}

    def versions(self) -> dict[str, str]:
        return dict(self.saved["versions"])

    def rows(self, jobs: list[Job]) -> list[Row]:
        return [Row(job, row["size"], {name: Outcome(**fields) for name, fields in row["outcomes"].items()},
                    row["floor"])
                for job in jobs if (row := self.saved["rows"].get(job.name))]

    def studies(self) -> dict[str, list[list[str]]]:
        return dict(self.saved["studies"])

    def is_current(self, name: str) -> bool:
        """Whether that job or study was measured with these very binaries."""
        return bool(self.saved["builds"].get(name) == self.build)

    def add_peers(self, peers: dict[str, Outcome], versions: dict[str, str]) -> None:
        self.saved["peers"] |= {key: asdict(outcome) for key, outcome in peers.items()}
        self.saved["versions"] |= versions
        self._save()

    def add_row(self, row: Row) -> None:
        outcomes = {name: asdict(outcome) for name, outcome in row.outcomes.items()}
        self.saved["rows"][row.job.name] = {"size": row.size, "floor": row.floor, "outcomes": outcomes}
        self.saved["builds"][row.job.name] = "" if row.failure else self.build
        self._save()

    def add_study(self, name: str, lines: list[list[str]]) -> None:
        self.saved["studies"][name] = lines
        self.saved["builds"][name] = self.build
        self._save()

    def _save(self) -> None:
        draft = self.path.with_suffix(".new")
        draft.write_text(json.dumps(self.saved))
        draft.replace(self.path)
