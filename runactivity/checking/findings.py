"""What is found in one file: its problems, what it lacks, and the files that it leads to."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from runactivity.content.installs import RouteFolder
from runactivity.formats.problems import Problems, UnusableFile, Where


class Job(NamedTuple):
    file: Path
    route: RouteFolder | None
    installs: tuple[Path, ...]
    textures: tuple[Path, ...] = ()  # Where a shape's are looked for. That depends on who uses it.


class Kind(NamedTuple):
    """Of a thing that can be missing."""

    name: str
    remedy: str


class Lack(NamedTuple):
    kind: Kind
    name: str
    where: Where
    uses: int


@dataclass
class Findings:
    job: Job
    problems: Problems = field(default_factory=Problems)
    lacks: list[Lack] = field(default_factory=list)
    leads: dict[Job, None] = field(default_factory=dict)

    @property
    def file(self) -> Path:
        return self.job.file

    @property
    def route(self) -> RouteFolder:
        if self.job.route is None:
            raise OutsideRoute(self.file, "belongs to no route, so what it refers to cannot be looked for")
        return self.job.route

    def follow(self, file: Path | None, textures: tuple[Path, ...] = ()) -> None:
        if file:
            self.leads[self.job._replace(file=file, textures=textures)] = None

    def need(
        self, kind: Kind, name: str, found: Path | None, where: Where, textures: tuple[Path, ...] = (), uses: int = 1
    ) -> None:
        if found:
            self.follow(found, textures)
        elif name.strip():
            self.lacks.append(Lack(kind, name, where if where.file.name else Where(self.file), uses))


class OutsideRoute(UnusableFile):
    pass
