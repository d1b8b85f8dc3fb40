"""Works the built-in yard jobs as a person would. `python -m tests.support.shunter` records their scripts anew."""

from pathlib import Path

from runactivity.content.built_in import route_install
from runactivity.simulator.scripts import SCRIPT_COMMANDS
from tests.support.sessions import run, session_of

SCRIPTS = Path(__file__).parent.parent / "assets/scripts"


def built_in(stem):
    return next(route_install().glob(f"ROUTES/*/ACTIVITIES/{stem}.act"))


class Shunter:
    def __init__(self, stem):
        self.script, self.rows = SCRIPTS / f"{stem}.csv", ["time_s,control,value"]
        self.script.write_text(self.rows[0])
        self.session = session_of(built_in(stem), script=self.script)
        self.train = self.session.simulator.player

    def do(self, wait_s=1, **commands):
        for name, value in commands.items():
            self.rows.append(f"{self.session.tick / 50:g},{name},{value}")
            run(self.session, 0, SCRIPT_COMMANDS[name](value))
        run(self.session, wait_s)

    def until(self, condition):
        for _ in range(2000):
            if condition() or self.session.is_over:
                return
            run(self.session, 0.2)
        raise AssertionError([notice.text for notice in self.session.simulator.state.recording.notices])

    def set_off(self, way, speed_mps, throttle):
        self.do(0, reverser=way, engine_brake=0, throttle=throttle)
        self.until(lambda: abs(self.train.now.speed_mps) > speed_mps)
        self.do(0, throttle=0)

    def stop(self):
        self.do(0, engine_brake=1)
        self.until(lambda: not self.train.now.speed_mps)
        self.do(2)

    def move_to(self, goal_m, speed_mps=3.0, throttle=0.25):
        """With the engine brake alone, so that vehicle 0's end stands about that far along the path."""
        way = 1 if goal_m > self.train.high_m else -1
        braking_mps2 = 0.6 * 120e3 / max(self.train.spec.whole["mass_kg"][0], 120e3)
        self.set_off(way, speed_mps, throttle)
        self.until(
            lambda: (
                (goal_m - self.train.high_m) * way
                < (speed := abs(self.train.now.speed_mps)) * (speed / braking_mps2 / 2 + 2)
            )
        )
        self.stop()

    def couple(self):
        vehicles = len(self.train.spec.vehicles)
        self.set_off(1, 1.5, 0.125)
        self.until(lambda: len(self.train.spec.vehicles) > vehicles)
        self.stop()

    def finish(self):
        assert run(self.session, 5).debrief().outcome == "completed", self.session.simulator.state.recording.notices
        self.script.write_text("\n".join(self.rows) + "\n")


def shunt():
    shunter = Shunter("6 Shunting")
    shunter.move_to(210)
    shunter.couple()
    shunter.do(30, uncouple=2, manual_mode=1)
    shunter.move_to(100)
    shunter.do(throw_switch=1)
    shunter.move_to(295)
    shunter.do(uncouple=3)
    shunter.move_to(100)
    shunter.do(throw_switch=1)
    shunter.move_to(260)
    shunter.couple()
    shunter.do(30)
    shunter.move_to(100)
    shunter.do(throw_switch=1)
    shunter.move_to(225)
    shunter.couple()
    shunter.finish()


def turn_and_stable():
    shunter = Shunter("7 Shed duty")
    shunter.move_to(119, 2.0)
    shunter.do(40, refuel=1)
    shunter.do(refuel=0)
    shunter.move_to(155, 1.0, 0.1)
    shunter.do(45, turntable=1)
    shunter.do(10, turntable=0)
    shunter.move_to(122, 1.2, 0.1)
    shunter.finish()


if __name__ == "__main__":
    shunt()
    turn_and_stable()
