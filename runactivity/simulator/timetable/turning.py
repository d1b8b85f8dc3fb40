"""Takes a unit over a pool's turntable, which serves those who ask for it in order."""

import math

import numpy as np

from runactivity.formats.coordinates import world_file_name
from runactivity.formats.pools import PoolTurntable
from runactivity.formats.problems import UnusableFile
from runactivity.simulator.activity.bridges import WorkedTable
from runactivity.simulator.activity.tables import Road
from runactivity.simulator.timetable.moves import come_to_rest, has_arrived, set_off_for
from runactivity.simulator.timetable.obstacles import Obstacles
from runactivity.simulator.timetable.pace import keep_back
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Cross
from runactivity.simulator.track.graph import Step
from runactivity.simulator.traffic.course import plan_course
from runactivity.simulator.train import Train

SETTING_OFF, APPROACHING, ABOARD, TURNING = range(4)
STOPS_SHORT_M = 0.7  # As the computer does, of the place that it is given.


def cross(shift: Shift, train: Train, job: Job, task: Cross) -> bool:
    settings = shift.services.plan.pools[task.pool].turntable
    assert settings
    worked = _table_of(shift, job, settings)
    if job.phase == SETTING_OFF:
        _set_off(shift, train, job, worked, settings)
    elif job.phase == APPROACHING:
        _approach(shift, train, job, worked, settings)
    elif job.phase == ABOARD:
        road, forward = _way_out(shift, job, worked, task.path)
        if _swing(shift, train, worked, _turn_needed(shift, train, worked, road, forward, task.leaving)):
            job.phase = TURNING
    elif not worked.bridge.direction:
        shift.pause(job, "movingtable")
        return True
    return False


def _table_of(shift: Shift, job: Job, settings: PoolTurntable) -> WorkedTable:
    wanted = settings.uid, settings.world_file.lower().removesuffix(".w") + ".w"
    for worked in shift.tables:
        if (worked.table.entry.uid, world_file_name(worked.table.tile)) == wanted and worked.table.slide is None:
            return worked
    raise UnusableFile(shift.where(job), f"turntables.dat has no turntable {settings.uid} in {settings.world_file}")


def _set_off(shift: Shift, train: Train, job: Job, worked: WorkedTable, settings: PoolTurntable) -> None:
    if train.spec.length_m > worked.table.entry.length_m:
        raise UnusableFile(shift.where(job), "it is too long for the turntable")
    middles_m = {road.middle.node: road.middle.distance_m for road in worked.table.stops}

    def goal(step: Step) -> float | None:
        if step.node not in middles_m:
            return None
        return shift.railway.graph.into_m(step, middles_m[step.node]) + train.spec.length_m / 2 + STOPS_SHORT_M

    if set_off_for(shift, train, job, Obstacles(shift.trains.values(), train), goal, "the turntable"):
        shift.state.turns.setdefault(settings.uid, []).append(train.id)


def _approach(shift: Shift, train: Train, job: Job, worked: WorkedTable, settings: PoolTurntable) -> None:
    journey, bridge = train.journey, worked.bridge
    assert journey
    node = journey.course.path.legs[-1].steps[-1].node
    road = next(road for road in worked.table.stops if road.middle.node == node)
    is_ours = _is_its_turn(shift, train, worked, settings) and not bridge.direction
    if is_ours and worked.table.road_at(bridge.position) is not road:
        _swing(shift, train, worked, (road.position - bridge.position + math.pi / 2) % math.pi - math.pi / 2)
    if not journey.is_on_last_stage:
        return
    wait_m = journey.stage.end_m - (train.spec.length_m + worked.table.entry.length_m) / 2 - settings.approach_m
    if not is_ours or bridge.direction:
        keep_back(train, wait_m)
    if train.front_m > wait_m - train.stopping_m:
        journey.orders.last_top_mps = min(settings.speed_mps, shift.speed_mps(job, "movingtable", math.inf))
    if has_arrived(shift, train) and worked.distance_m(train) < worked.table.entry.length_m / 2:
        come_to_rest(shift, train, job)
        job.phase = ABOARD


def _is_its_turn(shift: Shift, train: Train, worked: WorkedTable, settings: PoolTurntable) -> bool:
    """The one before keeps the table until it is well clear on the far side."""
    waiting = shift.state.turns[settings.uid]
    while waiting[0] != train.id:
        other, job = shift.trains.get(waiting[0]), shift.state.jobs.get(waiting[0])
        clear_m = worked.table.entry.length_m / 2 + settings.release_m
        if (
            other
            and job
            and (isinstance(job.tasks[0], Cross) or worked.distance_m(other) < clear_m + other.spec.length_m / 2)
        ):
            return False
        waiting.pop(0)
    return True


def _way_out(shift: Shift, job: Job, worked: WorkedTable, path: str) -> tuple[Road, bool]:
    """The track that the path leads away along, and whether toward the end of its node."""
    way = plan_course(shift.railway, shift.services.path(path, shift.where(job)), 0.0).stages[0].way
    roads = {road.middle.node: road for road in worked.table.stops}
    for step in way.steps[way.index_at(0.0) :: -1]:
        if step.node in roads:
            return roads[step.node], step.forward
    raise UnusableFile(shift.where(job), f"the path {path} does not lead away from the turntable")


def _turn_needed(shift: Shift, train: Train, worked: WorkedTable, road: Road, forward: bool, leaving: str) -> float:
    """Clockwise, and the shorter way round."""
    first_end = -1 if train.spec.vehicles[0].flipped else 1
    leading = {"forward": first_end, "backward": -first_end}.get(leaving, -train.authority.direction)
    present = train.way.points_at(np.array([(train.low_m + train.high_m) / 2]))[1][0] * leading
    wanted = shift.railway.graph.point_at(road.middle)[1] * (1 if forward else -1)
    turn = (math.atan2(wanted[0], wanted[2]) - math.atan2(present[0], present[2]) + math.pi) % math.tau - math.pi
    exactly = road.position - worked.bridge.position
    return exactly + round((turn - exactly) / math.pi) * math.pi


def _swing(shift: Shift, train: Train, worked: WorkedTable, turn: float) -> bool:
    if worked.start(1 if turn > 0 else -1, shift.recording.tick, train, shift.trains.values()):
        return False
    worked.bridge.target = worked.bridge.position + turn
    return True
