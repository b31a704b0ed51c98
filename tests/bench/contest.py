"""One job for Fanfold and its peers: who is right, and who is fastest."""
import math
from collections import Counter
from dataclasses import dataclass

from declaration import FANFOLD, Command, Job
from peers import PEERS
from running import TIMEOUT, Outcome, Runner

# A peer that takes this many times as long as a right one is not the fastest, and is cut off.
PATIENCE = 1.3
# A peer first runs a heat on this share of the rows, and is out past twice that share of the time.
HEAT_SCALE, HEAT_PATIENCE, START_SECONDS = 0.1, 2, 0.03


@dataclass
class Row:
    job: Job
    size: int
    outcomes: dict[str, Outcome]
    floor: float = math.inf

    @property
    def ours(self) -> Outcome:
        return self.outcomes[FANFOLD]

    @property
    def peers(self) -> dict[str, Outcome]:
        return {name: outcome for name, outcome in self.outcomes.items() if not name.startswith(FANFOLD)}

    @property
    def answer(self) -> str | None:
        """The digest on which most programs agree, if any two do. Fanfold's breaks a tie."""
        votes = Counter(outcome.digest for outcome in [self.ours, *self.peers.values()] if not outcome.fault)
        return next((digest for digest, count in votes.most_common(1) if count > 1), None)

    @property
    def right(self) -> dict[str, Outcome]:
        return {name: outcome for name, outcome in self.peers.items()
                if not outcome.fault and outcome.digest == self.answer}

    @property
    def fastest(self) -> str | None:
        right = self.right
        return min(right, key=lambda name: right[name].seconds) if right else None

    @property
    def failure(self) -> str:
        if self.ours.fault:
            return self.ours.fault
        if not self.peers:
            return "no peer is installed, or none is on record"
        if self.answer is None:
            return "no peer agrees with Fanfold"
        for name, outcome in self.outcomes.items():
            if name.startswith(FANFOLD) and outcome.digest != self.answer:
                return f"{name} differs from the peers: {outcome.fault or outcome.digest}, not {self.answer}"
        return ""

    def ratio(self, rival: str = "") -> float:
        """How many times as fast as that rival, or the fastest peer, Fanfold is. 0 where nothing shows it."""
        outcome = self.outcomes.get(rival or self.fastest or "")
        if self.failure or outcome is None or outcome.digest != self.answer:
            return 0
        return outcome.seconds / self.ours.seconds

    @property
    def over_memory(self) -> bool:
        return 0 < self.job.peak_mib << 20 < self.ours.peak

    @property
    def at_floor(self) -> bool:
        return not (self.failure or self.over_memory) and self.ours.seconds <= 1.3 * self.floor

    @property
    def met(self) -> bool:
        return self.ratio(self.job.against) >= self.job.goal and not self.over_memory


def peer_key(job: Job, command: Command) -> str:
    return repr((*command, job.output, job.one_cpu))


def try_peer(row: Row, name: str, command: Command, runner: Runner, heats: Runner) -> Outcome:
    job = row.job
    best = min((peer.checked_seconds for peer in row.right.values()), default=math.inf)
    if name == job.against or math.isinf(best):
        return runner.check(job, command, False)
    heat_seconds = HEAT_PATIENCE * HEAT_SCALE * best + START_SECONDS
    if job.scales_with_rows and not PEERS[name].starts_slowly and heat_seconds < best / 2:
        if not heats.ends_within(job, command, heat_seconds):
            return Outcome(fault=f"cut off at {heat_seconds:.2f} s on a tenth of the rows", cut_off=True)
    return runner.check(job, command, False, min(TIMEOUT, max(0.05, PATIENCE * best)))


def hold(row: Row, commands: dict[str, Command], runner: Runner, heats: Runner, known: dict[str, Outcome],
         tune: bool) -> None:
    """Fills in the row. `known` has the peers' outcomes so far, and in tuning these are all that there is."""
    job = row.job
    if job.prepare:
        runner.shell(job.prepare)
    for name, command in commands.items():
        key = peer_key(job, command)
        if name.startswith(FANFOLD):
            row.outcomes[name] = runner.check(job, command, ours=True)
        elif key in known and (tune or not known[key].cut_off or name != job.against):
            row.outcomes[name] = known[key]
        elif not tune:
            row.outcomes[name] = known[key] = try_peer(row, name, command, runner, heats)

    best = min((peer.checked_seconds for peer in row.right.values()), default=math.inf)
    for name, outcome in row.outcomes.items():
        ours = name.startswith(FANFOLD)
        contends = name in row.right and (outcome.checked_seconds < PATIENCE * best or name == job.against)
        if not outcome.fault and not outcome.repeated and (ours or (contends and not tune)):
            row.outcomes[name] = runner.time(job, commands[name].line, ours, outcome)
            if not ours:
                known[peer_key(job, commands[name])] = row.outcomes[name]
    if not row.ours.fault:
        row.floor = runner.floor(job, row.ours)
