"""What goes into a save and comes out of one. docs/saves.md describes the members."""

import json
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from runactivity.content.signalling import SignalObjects
from runactivity.formats.problems import Where
from runactivity.formats.signal_objects import LevelCrossing, Mast
from runactivity.reports.journal import Journal, Sheet
from runactivity.saving.archive import THUMBNAIL, SaveHeader, damaged, open_archive, write_archive
from runactivity.saving.checks import check_commands, require
from runactivity.saving.content_files import BUILT_IN, ContentFinder, carried, name_of, operating_files
from runactivity.saving.origin import Origin
from runactivity.saving.rebuilding import MISSHAPEN, Rebuilder
from runactivity.saving.rewind import Copies, StoredState
from runactivity.saving.state_file import flat_state, rebuilt_state
from runactivity.simulator.commands import Command
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator, State
from runactivity.simulator.state_tree import Flattener

TimedCommands = list[tuple[int, Command]]
RUN, STATE = "run.json", "state.json"
_SHEETS = ("driving", "traffic", "checksums")
_EARLIER = "earlier/"


@dataclass(frozen=True)
class _Run:
    origin: Origin
    script: TimedCommands = field(default_factory=list)
    trains: dict[tuple[int, str, str], int] = field(default_factory=dict)
    masts: list[tuple[str, int, dict[int, int]]] = field(default_factory=list)  # Shape, parts fitted and heads.
    crossings: list[LevelCrossing] = field(default_factory=list)


@dataclass(frozen=True)
class Moment:
    """A run as it was. It shares nothing that changes, so it can be written while the run goes on."""

    origin: Origin
    state: State
    journal: Journal
    script: TimedCommands  # Those still to come.
    earlier: Copies = field(default_factory=dict)  # To rewind to.
    thumbnail: bytes | None = None

    def write(self, path: Path, simulator: Simulator) -> None:
        state, vehicle_files = flat_state(self.state, simulator)
        origin = self.origin.renamed(lambda name: name_of(Path(name)))
        run = _Run(origin, self.script, self.journal.trains, *simulator.railway.signals.files.objects.listed)
        members = {RUN: _json(Flattener(lambda *_: None).flatten(run)), STATE: _json(state)}
        for tick, copy in self.earlier.items():
            text = copy.text if isinstance(copy, StoredState) else _json(flat_state(copy, simulator)[0])
            members[f"{_EARLIER}{tick}.json"] = text
        for name in _SHEETS:
            sheet: Sheet = getattr(self.journal, name)
            members |= {
                f"{name}/{column}.f64": sheet.column(column).astype("<f8").tobytes() for column in sheet.columns
            }
        install = simulator.scenario.route.installs[0]
        route_files = operating_files(install) if name_of(install).startswith(BUILT_IN) else ()
        named_files = filter(Path.is_file, map(Path, self.origin.files.values()))
        members |= carried([*route_files, *vehicle_files, *named_files])
        write_archive(path, self._header(simulator), members | ({THUMBNAIL: self.thumbnail} if self.thumbnail else {}))

    def _header(self, simulator: Simulator) -> SaveHeader:
        from importlib import metadata

        recording, distances_m = self.state.recording, self.journal.driving.column("distance_m")
        return SaveHeader(
            release=metadata.version("highball"),
            title=simulator.scenario.header.name,
            route=simulator.route_file.name,
            saved_at=time.time(),
            clock_s=recording.clock_s,
            elapsed_s=recording.tick / TICKS_PER_S,
            distance_m=float(distances_m[-1]) if len(distances_m) else 0.0,
            outcome=recording.outcome or "",
        )


class SavedRun:
    """An open save. Whatever is wrong inside it is an UnusableFile that names it."""

    def __init__(self, path: Path, installs: list[Path]) -> None:
        self._archive = archive = open_archive(path)
        self.header = archive.header
        with self.reading():
            files = {name: archive.member(name) for name in archive.names if name.startswith(BUILT_IN)}
            self._finder = ContentFinder(files, installs)
            self._run: _Run = Rebuilder({}).rebuild(_Run, json.loads(archive.member(RUN)))
            self._state = json.loads(archive.member(STATE))
            self.origin, self.script = self._run.origin.renamed(self._finder.find), self._run.script
            where = Where(path)
            self.signal_objects = SignalObjects([Mast(where, *mast) for mast in self._run.masts], self._run.crossings)
            require(all(type(mast.fitted) is int for mast in self.signal_objects.masts))
            check_commands(self.script)
            require(self.origin.is_whole())
            if self.origin.ticket is not None:
                from runactivity.fleet.pay import Ticket

                Ticket.model_validate(self.origin.ticket)
            self.tick = round(self.header.elapsed_s * TICKS_PER_S)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except MISSHAPEN as error:
            raise damaged(self._archive.path) from error

    @property
    def stored_fields(self) -> Any:
        return self._state["state"]

    def state(self, simulator: Simulator) -> State:
        with self.reading():
            return rebuilt_state(self._state, simulator, self._finder, self.origin.source)

    def restore(self, simulator: Simulator) -> None:
        with self.reading():
            simulator.restore(self.state(simulator))

    def earlier(self) -> Copies:
        with self.reading():
            names = {int(Path(name).stem): name for name in self._archive.names if name.startswith(_EARLIER)}
        texts = {tick: self._archive.member(names[tick]) for tick in sorted(names) if 0 <= tick < self.tick}
        return {tick: StoredState(text, partial(self._earlier_state, tick, text)) for tick, text in texts.items()}

    def _earlier_state(self, tick: int, text: bytes, simulator: Simulator) -> State:
        with self.reading():
            state = rebuilt_state(json.loads(text), simulator, self._finder, self.origin.source)
            require(state.recording.tick == tick)
        return state

    def commands(self) -> TimedCommands:
        with self.reading():
            commands: TimedCommands = Rebuilder({}).rebuild(TimedCommands, self.stored_fields["commands"])
            check_commands(commands)
        return commands

    def journal(self) -> Journal:
        journal = Journal(trains=self._run.trains)
        with self.reading():
            for name in _SHEETS:
                sheet: Sheet = getattr(journal, name)
                ticks = self._column(f"{name}/tick.f64", 0)
                rows = np.column_stack([self._column(f"{name}/{column}.f64", len(ticks)) for column in sheet.columns])
                require(not np.isnan(rows).any())
                sheet.numbers = array("d", rows.astype(float).tobytes())
        return journal

    def _column(self, member: str, count: int) -> np.ndarray:
        """A column that is newer than the save holds zeros."""
        return np.frombuffer(self._archive.member(member), "<f8") if member in self._archive.names else np.zeros(count)


def _json(flat: Any) -> bytes:
    return json.dumps(flat, separators=(",", ":")).encode()
