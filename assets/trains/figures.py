"""What the built-in vehicles weigh, pull and brake. The figures are typical of European stock."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from runactivity.formats.engine import (
    BrakeValve,
    Controller,
    Diesel,
    DynamicBrake,
    Engine,
    ForceCurve,
    ForceCurves,
    Gearbox,
    Monitor,
    Notch,
    Steam,
)
from runactivity.formats.units import INCH_OF_MERCURY, KPH, PSI
from runactivity.formats.vehicle import VehicleFile
from runactivity.formats.wagon import Coupling, VacuumBrake, Wagon

BAR = 1e5
_TRIPLE_VALVE = "Handbrake, Triple_valve, Auxiliary_reservoir, Emergency_brake_reservoir"
_SCREW_COUPLING = Coupling(stiffness=(1e7, 2e7), breaking_n=(1.35e6, 1.35e6), rest_m=(0.0, 0.06))
_UNIT_COUPLING = Coupling(stiffness=(1e7, 2e7), breaking_n=(1e6, 1e6), rest_m=(0.0, 0.0), rigid=True)


def _wagon(name: str, kind: str, tonnes: float, length_m: float, brake_mps2: float, drag: float, **more: Any) -> Wagon:
    goods, in_unit = kind == "Freight", more.get("brake_system") == "EP"
    defaults: dict[str, Any] = {
        "brake_system": "Air_single_pipe" if goods else "Air_twin_pipe",
        "brake_equipment": "Handbrake, Distributor, Auxiliary_reservoir" + ", Retainer_3_position" * goods,
        "wheel_radius_m": 0.46 if goods else 0.44,
    }
    return Wagon(
        name=name,
        type=kind,
        shape=f"{name}.s",
        size_m=(2.9, 3.9, length_m),
        mass_kg=tonnes * 1000.0,
        centre_of_gravity_m=(0.0, 1.9 if goods else 1.6, 0.0),
        couplings=[_UNIT_COUPLING if in_unit else _SCREW_COUPLING],
        davis_a=tonnes * 7.0 + 400,
        davis_b=tonnes * 0.2,
        davis_c=drag,
        bearing_type="Roller",
        max_brake_force_n=tonnes * 1000 * brake_mps2,
        max_handbrake_force_n=tonnes * 350.0,
        full_cylinder_pa=3.75 * BAR,
        application_rate=(0.35 if goods else 1.2) * BAR,
        release_rate=(0.2 if goods else 0.9 if in_unit else 0.45) * BAR,
        auxiliary_charging_rate=0.25 * BAR,
        emergency_reservoir_m3=0.06,
        **(defaults | more),
    )


def _notched(count: int) -> Controller:
    return Controller(step=1 / count, notches=[Notch(value=notch / count) for notch in range(count + 1)])


def _brake_notch(value: float, state: str, smooth: bool = False) -> Notch:
    return Notch(value=value, smooth=smooth, state=f"TrainBrakesController{state}Start")


def _engine(name: str, kind: str, title: str, in_unit: bool = False, **more: Any) -> Engine:
    service = "EPApply" if in_unit else "GraduatedSelfLapLimited"
    steps = [
        _brake_notch(0.0, "Release"),
        _brake_notch(0.1, service, True),
        _brake_notch(0.9, "FullService"),
        _brake_notch(1.0, "Emergency"),
    ]
    defaults: dict[str, Any] = {"throttle": Controller(step=0.05), "wheel_radius_m": 0.44}
    return Engine(
        identifier=name,
        wagon=name,
        type=kind,
        name=title,
        cab_view=f"{name}.cvf",
        main_reservoir_pa=10 * BAR,
        compressor_restart_pa=8.5 * BAR,
        main_reservoir_m3=0.4 if in_unit else 1.0,
        compressor_rate=0.06 * BAR,
        pipe_charging_rate=40 * PSI,
        train_valve=BrakeValve(
            system_pa=5 * BAR,
            full_service_pa=1.5 * BAR,
            first_reduction_pa=0.4 * BAR,
            release_rate=0.5 * BAR,
            application_rate=0.35 * BAR,
            emergency_rate=2.5 * BAR,
        ),
        engine_valve=BrakeValve(system_pa=5 * BAR, full_service_pa=1.25 * BAR, release_rate=BAR, application_rate=BAR),
        train_brake=Controller(step=0.08, notches=steps),
        engine_brake=Controller(step=0.1),
        dynamic_lever=Controller(step=0.1),
        **(defaults | more),
    )


def _rheostatic(force_n: float, top_kph: float) -> DynamicBrake:
    return DynamicBrake(
        min_speed_mps=4 * KPH,
        full_from_mps=22 * KPH,
        full_to_mps=top_kph / 2 * KPH,
        fade_out_mps=1.1 * top_kph * KPH,
        faded_share=0.45,
        max_force_n=force_n,
        delay_s=1.5,
    )


def _tap_changer(force_n: float, power_w: float, top_kph: float) -> ForceCurves:
    """Force and power both in proportion to the throttle, and weakening at the very top."""
    speeds_mps = [top_kph * KPH * step / 16 for step in range(17)]
    forces_n = [min(force_n, power_w / max(speed_mps, 1.0)) for speed_mps in speeds_mps]
    points = [round(figure, 2) for point in zip(speeds_mps, forces_n, strict=True) for figure in point]
    return ForceCurves(curves=[ForceCurve(setting="1", points=(*points, round(1.1 * top_kph * KPH, 2), 0.0))])


def _vacuum_braked(wagon: Wagon, engine: Engine | None = None) -> VehicleFile:
    # The valve's figures are written as bare numbers, which on a vacuum brake mean inches of mercury.
    valve = BrakeValve(system_pa=21 * PSI, release_rate=3 * PSI, application_rate=4 * PSI, emergency_rate=12 * PSI)
    cylinder = VacuumBrake(full_cylinder_pa=21 * INCH_OF_MERCURY, application_rate=2.5 * PSI, release_rate=1.5 * PSI)
    notches = [("Release", 0.0, False), ("VacuumContinuousService", 0.1, True), ("Emergency", 1.0, False)]
    handle = Controller(step=0.08, notches=[_brake_notch(value, state, smooth) for state, value, smooth in notches])
    return VehicleFile(
        wagon.replace(brake_system="Vacuum_single_pipe", brake_equipment="Handbrake"),
        engine and engine.replace(train_valve=valve, train_brake=handle, pipe_charging_rate=8 * PSI),
        cylinder,
    )


def _safety(top_kph: float) -> dict[str, Any]:
    return {
        "max_speed_mps": top_kph * KPH,
        "alerter": Monitor(alarm_s=50.0, penalty_after_s=56.0, cuts_power=True),
        "overspeed_monitor": Monitor(overspeed_mps=(top_kph + 8) * KPH, cuts_power=True, reset_at_rest=False),
    }


def _unit_car(
    name: str, tonnes: float, length_m: float, has_cab: bool, electric: bool, title: str, **more: Any
) -> VehicleFile:
    wagon = _wagon(
        name,
        "Engine",
        tonnes,
        length_m,
        1.15,
        2.6 if has_cab else 0.9,
        brake_system="EP",
        passenger_capacity=72.0,
        anti_slip=True,
        driven_mass_kg=tonnes * 500.0,
        pantograph_delay_s=4.0,
    )
    if electric:
        power: dict[str, Any] = {"max_power_w": 520e3, "max_force_n": 46e3, "dynamic_brake": _rheostatic(30e3, 140)}
        power |= {"brake_controllers": "Train, Dynamic, Blended"}
    else:
        diesel = Diesel(
            idle_rpm=650.0, max_rpm=1900.0, rpm_per_s=350.0, tank_m3=1.2, idle_m3_per_h=0.004, full_m3_per_h=0.095
        )
        power = {"max_power_w": 340e3, "max_force_n": 42e3, "diesel": diesel, "throttle": _notched(7)}
    engine = _engine(
        name, "Electric" if electric else "Diesel", title, True, **(power | _safety(140 if electric else 120) | more)
    )
    return VehicleFile(wagon, engine if has_cab else engine.replace(cab_view=""))


def _locomotives() -> list[VehicleFile]:
    electric = _engine(
        "electric",
        "Electric",
        "E 412 electric locomotive",
        wheel_radius_m=0.6,
        max_power_w=4.2e6,
        max_force_n=270e3,
        continuous_force_n=210e3,
        force_curves=_tap_changer(270e3, 4.2e6, 160),
        breaker_delay_s=1.5,
        dynamic_brake=_rheostatic(150e3, 160),
        auto_bail_off=True,
        **_safety(160),
    )
    diesel = _engine(
        "diesel",
        "Diesel",
        "D 207 diesel locomotive",
        wheel_radius_m=0.53,
        max_power_w=1.85e6,
        max_force_n=390e3,
        continuous_force_n=290e3,
        throttle=_notched(8),
        diesel=Diesel(
            idle_rpm=320.0, max_rpm=950.0, rpm_per_s=70.0, tank_m3=5.0, idle_m3_per_h=0.018, full_m3_per_h=0.56
        ),
        dynamic_brake=_rheostatic(180e3, 120),
        **_safety(120),
    )
    boiler = Steam(
        cylinder_count=2,
        bore_m=0.5,
        stroke_m=0.66,
        boiler_pa=15.5 * BAR,
        boiler_m3=7.2,
        boiler_type="Superheated",
        grate_m2=2.7,
        evaporation_m2=160.0,
        superheat_m2=36.0,
        coal_kg=8000.0,
        water_kg=20_000.0,
    )
    steam = _engine(
        "steam",
        "Steam",
        "Class 5 steam engine",
        wheel_radius_m=0.87,
        max_speed_mps=110 * KPH,
        steam=boiler,
        cut_off=Controller(minimum=-0.75, maximum=0.75, step=0.05),
    )
    return [
        VehicleFile(
            _wagon("electric", "Engine", 84, 18.4, 0.95, 4.2, wheel_radius_m=0.6, pantograph_delay_s=5.0), electric
        ),
        VehicleFile(_wagon("diesel", "Engine", 118, 20.2, 0.8, 4.8, wheel_radius_m=0.53), diesel),
        _vacuum_braked(_wagon("steam", "Engine", 74, 12.2, 0.65, 5.5, driven_mass_kg=54_000.0), steam),
    ]


@cache
def vehicle_files() -> Mapping[str, VehicleFile]:
    gears = Gearbox(
        gear_count=4,
        operation="automatic",
        top_speeds_mps=(30 * KPH, 52 * KPH, 82 * KPH, 125 * KPH),
        forces_n=(56e3, 34e3, 22e3, 14.5e3),
        up_share=0.92,
        down_share=0.5,
    )
    files = [
        _unit_car("emu_cab", 43, 22.0, True, True, "Class 340 electric unit"),
        _unit_car("emu_middle", 39, 21.0, False, True, "Class 340 electric unit, middle car"),
        _unit_car("dmu_cab", 44, 22.0, True, False, "Class 170 diesel unit"),
        _unit_car("dmu_middle", 41, 21.0, False, False, "Class 170 diesel unit, middle car"),
        _unit_car("railcar", 38, 23.0, True, False, "Class 120 railcar", gearbox=gears),
        *_locomotives(),
        _vacuum_braked(_wagon("tender", "Tender", 50, 8.2, 0.65, 1.0, wheel_radius_m=0.47)),
        _vacuum_braked(_wagon("old_coach", "Carriage", 34, 20.2, 0.85, 0.9, passenger_capacity=64.0)),
        VehicleFile(_wagon("coach", "Carriage", 40, 24.5, 1.05, 0.75, passenger_capacity=66.0)),
        VehicleFile(_wagon("van", "Freight", 48, 16.5, 0.7, 0.9)),
        VehicleFile(_wagon("open_wagon", "Freight", 72, 14.0, 0.62, 1.2, brake_equipment=_TRIPLE_VALVE)),
        VehicleFile(_wagon("hopper", "Freight", 76, 13.5, 0.62, 1.2)),
        VehicleFile(_wagon("tank_wagon", "Freight", 70, 14.5, 0.62, 1.0)),
        VehicleFile(_wagon("container_flat", "Freight", 56, 19.9, 0.7, 1.3)),
    ]
    return {file.wagon.name: file for file in files}
