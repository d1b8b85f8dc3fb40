"""The cameras that ride on the train."""

import math

import numpy as np

from runactivity.jit import Floats
from runactivity.viewer.cab.cabs import Cabs
from runactivity.viewer.cameras import View
from runactivity.viewer.cameras.camera import Camera, Steering, Subject, direction

SWAY_LEVELS = ("off", "slight", "moderate", "strong")
_SWAY_M, _FULL_SWAY_MPS = 0.008, 30.0
_WINDOW_SEAT_M, _TO_THE_WINDOW_DEG = (0.9, 2.6, 0.0), 50.0  # Where the vehicle's file does not say.


class Aboard(Camera):
    sway = 0

    def _from_frame(
        self, subject: Subject, frame: Floats, eye_m: Floats, yaw: float, pitch: float
    ) -> tuple[Floats, Floats, Floats]:
        """The eye, forward and up, for a head at that place in the frame."""
        up = frame[1]
        if self.sway:
            now = subject.train.state.whole[0]
            run_m = math.fsum(frame[3, ::2].tolist())  # From the position, which is as smooth as the picture.
            amount_m = self.sway * _SWAY_M * min(abs(now["speed_mps"]) / _FULL_SWAY_MPS, 1.0)
            rock, bounce = math.sin(run_m / 5.3) + 0.5 * math.sin(run_m / 2.1), math.sin(run_m / 2.9)
            eye_m, up = eye_m + amount_m * np.array([rock, bounce / 2, 0]), up + frame[0] * amount_m * rock / 4
        return frame[3] + eye_m @ frame[:3], direction(yaw + self.yaw, pitch + self.pitch) @ frame[:3], up

    def _turn_head(self, steering: Steering) -> None:
        self._turn(steering.turn + 1.2 * steering.right, steering.tilt + 0.8 * steering.up)


class CabCamera(Aboard):
    def __init__(self, cabs: Cabs) -> None:
        super().__init__()
        self._cabs = cabs

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        seat, spec = self._cabs.viewpoint(field_of_view_deg), subject.train.spec
        if seat is None:  # The cab has not loaded yet.
            eye_m = np.array([0.5, 3.0, spec.bodies["length_m"][spec.lead] / 2 - 2])
            pose = self._from_frame(subject, subject.frame(spec.lead), eye_m, 0, 0)
            return View(*pose, field_of_view_deg, spec, spec.lead, True)
        if seat.fixed_deg is None:
            self._turn_head(steering)
        else:
            self.reset()
            if steering.up or steering.tilt:
                self._cabs.pan(steering.up + 3 * steering.tilt)
        pose = self._from_frame(subject, subject.model.frame_of(spec.lead), seat.eye_m, seat.yaw, seat.pitch)
        shown_deg = seat.fixed_deg or seat.widened_deg(self._zoomed(steering, field_of_view_deg))
        return View(*pose, shown_deg, spec, spec.lead, True)


class HeadOutCamera(Aboard):
    def reset(self) -> None:
        super().reset()
        self._side = 1

    def chosen_again(self) -> None:
        self._side = -self._side

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        self._turn_head(steering)
        spec = subject.train.spec
        width_m, _, length_m = spec.vehicles[spec.lead].type.file.wagon.size_m
        x, y, z = spec.cab.head_out_m or (width_m / 2 + 0.3, 3.0, length_m / 2 - 2.5)
        # An engine with a cab at one end only is driven from there whichever way it faces.
        turned = subject.model.facings[spec.lead] * subject.heading < 0 and z < length_m / 4
        pose = self._from_frame(
            subject, subject.frame(spec.lead), np.array([x * self._side, y, -z if turned else z]), 0, 0
        )
        return View(*pose, self._zoomed(steering, field_of_view_deg), spec)


class PassengerCamera(Aboard):
    def reset(self) -> None:
        super().reset()
        self._vehicle = self._seat = 0

    def chosen_again(self) -> None:
        self.step(-1)

    def step(self, vehicles: float) -> None:
        self._vehicle = self._vehicle - int(vehicles) if math.isfinite(vehicles) else -(vehicles < 0)

    def next_seat(self) -> None:
        self._seat, (self.yaw, self.pitch) = self._seat + 1, self._resting

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        self._turn_head(steering)
        spec = subject.train.spec
        wagons = [vehicle.type.file.wagon for vehicle in spec.vehicles]
        seated = [index for index, wagon in enumerate(wagons) if wagon.seats or wagon.type.lower() == "carriage"]
        seated = seated[:: subject.heading] or [subject.vehicle(subject.last)]
        vehicle = seated[self._vehicle % len(seated)]
        seats = [(seat.eye_m, seat.direction_deg) for seat in wagons[vehicle].seats if seat.eye_m]
        seats = seats or [(_WINDOW_SEAT_M, (0.0, 0.0, 0.0))]
        if len(seats) == 1:
            (x, y, z), (pitch, yaw, roll) = seats[0]
            seats.append(((-x, y, z), (pitch, -yaw, roll)))
        eye_m, (down, right, _) = seats[self._seat % len(seats)]
        right = right or math.copysign(_TO_THE_WINDOW_DEG, eye_m[0])
        frame = subject.model.frame_of(vehicle)
        pose = self._from_frame(subject, frame, np.array(eye_m), math.radians(right), -math.radians(down))
        return View(*pose, self._zoomed(steering, field_of_view_deg), spec, vehicle)


class BrakemanCamera(Aboard):
    """Stands on the steps at an end of the train, looking away from it."""

    def reset(self) -> None:
        super().reset()
        self._end = 1

    def chosen_again(self) -> None:
        self._end = -self._end

    def step(self, vehicles: float) -> None:
        self._end = 1 if vehicles > 0 else -1

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        self._turn_head(steering)
        vehicle = subject.vehicle(0 if self._end > 0 else subject.last)
        reach_m = subject.train.spec.bodies["length_m"][vehicle] / 2 + 0.4
        eye_m = np.array([1.1 * self._end, 2.6, reach_m * self._end])
        pose = self._from_frame(subject, subject.frame(vehicle), eye_m, math.pi * (self._end < 0), -0.08)
        return View(*pose, self._zoomed(steering, field_of_view_deg), subject.train.spec)
