"""Reads the files that describe a route's track."""

from runactivity.content.installs import RouteFolder
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.route import RouteFile
from runactivity.formats.track_database import TrackDatabase, read_track_database
from runactivity.formats.tsection import EMPTY_CATALOGUE, TrackCatalogue, read_tsection


def load_catalogue(route: RouteFolder, problems: Problems) -> TrackCatalogue:
    """The global sections, then the route's own. The track can be rebuilt without either."""
    shared = route.global_tsection()
    if shared is None:
        problems.warn(route.installs[0] / "GLOBAL/tsection.dat", "is missing; working the track out from the .tdb")
    catalogue = EMPTY_CATALOGUE
    for path in filter(None, (shared, route.find("tsection.dat"))):
        with problems.recovering():
            catalogue += read_tsection(path, problems)
    return catalogue


def load_track(route: RouteFolder, route_file: RouteFile, problems: Problems) -> TrackDatabase:
    path = route.database(route_file.database_stem, ".tdb")
    if path is None:
        raise UnusableFile(route.folder / f"{route_file.database_stem}.tdb", "the track database is missing")
    return read_track_database(path, problems)


def load_roads(route: RouteFolder, route_file: RouteFile, problems: Problems) -> TrackDatabase | None:
    path = route.database(route_file.database_stem, ".rdb")
    with problems.recovering():
        return read_track_database(path, problems) if path else None
    return None
