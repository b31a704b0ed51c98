"""What runs leave in the data folder: the peers' outcomes for tuning, and the rows to publish."""
import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from contest import Row
from declaration import Job
from running import Outcome


class Records:
    def __init__(self, folder: Path, binaries: Path) -> None:
        self.path = folder / "records.json"
        tools = b"".join(path.read_bytes() for path in sorted(binaries.glob("*")))
        self.build = hashlib.sha256(tools).hexdigest()

    def peers(self) -> dict[str, Outcome]:
        return {key: Outcome(**fields) for key, fields in self._load()["peers"].items()}

    def rows(self, jobs: list[Job]) -> list[Row]:
        """Those that were measured with these very binaries, in one run or in several."""
        saved = self._load()["rows"]
        return [Row(job, row["size"], {name: Outcome(**fields) for name, fields in row["outcomes"].items()},
                    row["floor"])
                for job in jobs if (row := saved.get(job.name)) and row["build"] == self.build]

    def add(self, peers: dict[str, Outcome], row: Row | None) -> None:
        saved = self._load()
        saved["peers"] |= {key: asdict(outcome) for key, outcome in peers.items()}
        if row:
            saved["rows"][row.job.name] = {
                "build": self.build, "size": row.size, "floor": row.floor,
                "outcomes": {name: asdict(outcome) for name, outcome in row.outcomes.items()}}
        draft = self.path.with_suffix(".new")
        draft.write_text(json.dumps(saved))
        draft.replace(self.path)

    def _load(self) -> Any:
        return json.loads(self.path.read_text()) if self.path.exists() else {"peers": {}, "rows": {}}
