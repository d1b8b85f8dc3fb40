"""Whole runs in this process."""

import json
import zipfile

from runactivity.formats.problems import Problems
from runactivity.loading import load_session
from runactivity.request import RunRequest
from runactivity.saving.archive import HEADER, open_archive, write_archive
from runactivity.settings.model import Settings
from runactivity.simulator.physics.records import TICKS_PER_S


def session_of(activity=None, seconds=0, attended=False, settings=None, **request):
    request = RunRequest(activity=activity, headless=not attended, **request)
    return run(load_session(request, Settings(**(settings or {})), None, Problems()), seconds)


def run(session, seconds, *commands):
    session.advance(round(seconds * TICKS_PER_S), commands)
    return session


def saved(session, path):
    session.moment().write(path, session.simulator)
    return path


def rewrite(path, member, change):
    """Edits a member of a save and seals it again, as another release would have written it."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if name != HEADER}
    if member.endswith(".json"):
        change(data := json.loads(members[member]))
        members[member] = json.dumps(data).encode()
    else:
        members[member] = change(members.get(member))
    write_archive(path, open_archive(path).header, members)
