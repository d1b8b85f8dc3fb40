"""The Wagon block that every .wag and .eng file has: body, resistance, couplers and brakes."""

from typing import Annotated

from runactivity.formats.declared import At, Block, Bounds, Inline, Key, Keyword, NonNegativeFloat, PositiveFloat
from runactivity.formats.lights import Lights, Triple
from runactivity.formats.units import (
    CUBIC_FEET,
    FORCE,
    INCH,
    LENGTH,
    LINEAR_DRAG,
    MASS,
    NUMBER,
    PRESSURE,
    PRESSURE_RATE,
    PSI,
    QUADRATIC_DRAG,
    SPEED,
    STIFFNESS,
    TIME,
)

Size = Annotated[float, Bounds(gt=0, le=500)]
Mass = Annotated[float, Bounds(ge=1, le=1e8)]


class Coupling(Block):
    stiffness: Annotated[tuple[float, float], Key("Spring/Stiffness"), STIFFNESS] = (1e7, 2e7)
    breaking_n: Annotated[tuple[float, float], Key("Spring/Break"), FORCE] = (1e10, 1e10)
    rest_m: Annotated[tuple[float, float], Key("Spring/r0"), LENGTH] = (0.0, 0.0)
    rigid: Annotated[bool, Key("CouplingHasRigidConnection")] = False


class Nozzle(Block):
    """Where smoke or steam comes out. Its name says which."""

    name: Annotated[str, Keyword()] = ""
    position_m: Annotated[Triple, At(0)] = (0.0, 0.0, 0.0)
    direction: Annotated[Triple, At(3)] = (0.0, 1.0, 0.0)
    width_m: Annotated[float, At(6)] = 0.2


class Seat(Block):
    eye_m: Annotated[Triple | None, Key("PassengerCabinHeadPos"), LENGTH] = None
    direction_deg: Annotated[Triple, Key("StartDirection")] = (0.0, 0.0, 0.0)  # Pitch down, yaw right, roll.


class Inside(Seat):
    shape: Annotated[str, Key("PassengerCabinFile")] = ""
    sound: Annotated[str, Key("Sound")] = ""


class Cab3D(Block):
    shape: Annotated[str, Key("ORTS3DCabFile")] = ""
    eye_m: Annotated[Triple, Key("ORTS3DCabHeadPos"), LENGTH] = (0.0, 3.0, 0.0)
    direction_deg: Annotated[Triple, Key("StartDirection")] = (0.0, 0.0, 0.0)


class ExtraShape(Block):
    """MSTS's own kind of load. On a tender it is the coal, which sinks from one height to the other."""

    shape: Annotated[str, At(0)] = ""
    highest_m: Annotated[float, At(1), LENGTH] = 0.0
    lowest_m: Annotated[float, At(2), LENGTH] = 0.0
    sinks: Annotated[float, At(3)] = 1.0


class Intake(Block):
    offset_m: Annotated[float, At(0), LENGTH] = 0.0  # Toward the vehicle's front.
    width_m: Annotated[float, At(1), LENGTH] = 0.0
    cargo: Annotated[str, At(2)] = ""


class LoadFigures(Block):
    """For a wagon that is full, or empty. 0 leaves the wagon's own."""

    davis_a: Annotated[NonNegativeFloat, Key("ORTSDavis_A"), FORCE] = 0.0
    davis_b: Annotated[NonNegativeFloat, Key("ORTSDavis_B"), LINEAR_DRAG] = 0.0
    davis_c: Annotated[NonNegativeFloat, Key("ORTSDavis_C"), QUADRATIC_DRAG] = 0.0
    max_brake_force_n: Annotated[NonNegativeFloat, Key("MaxBrakeForce"), FORCE] = 0.0
    max_handbrake_force_n: Annotated[NonNegativeFloat, Key("MaxHandbrakeForce"), FORCE] = 0.0
    gravity_height_m: Annotated[NonNegativeFloat, Key("CentreOfGravity_Y"), LENGTH] = 0.0


class FreightAnimation(Block):
    keyword: Annotated[str, Keyword()] = "freightanimstatic"
    shape: Annotated[str, Key("Shape")] = ""
    offset_m: Annotated[Triple, Key("Offset"), LENGTH] = (0.0, 0.0, 0.0)
    flipped: Annotated[bool, Key("Flip")] = False
    visibility: Annotated[str, Key("Visibility")] = "Outside"
    lowest_m: Annotated[float, Key("MinHeight"), LENGTH] = 0.0
    highest_m: Annotated[float, Key("MaxHeight"), LENGTH] = 0.0
    static_weight_kg: Annotated[NonNegativeFloat, Key("FreightWeight"), MASS] = 0.0
    full_weight_kg: Annotated[NonNegativeFloat, Key("FreightWeightWhenFull"), MASS] = 0.0
    full_at_start: Annotated[bool, Key("FullAtStart")] = False
    intake: Annotated[Intake | None, Key("IntakePoint")] = None
    full: Annotated[LoadFigures, Inline("Full")] = LoadFigures()


class Freight(Block):
    keeps_extra_shape: Annotated[bool, Key("MSTSFreightAnimEnabled", explicit=True)] = True
    empty_mass_kg: Annotated[Mass | None, Key("WagonEmptyWeight"), MASS] = None
    loads: Annotated[list[FreightAnimation], Key("FreightAnimStatic|FreightAnimContinuous")] = []
    empty: Annotated[LoadFigures, Inline("Empty")] = LoadFigures()


class Wagon(Block):
    name: Annotated[str, At(0)] = ""
    type: Annotated[str, Key("Type")] = "Freight"
    shape: Annotated[str, Key("WagonShape")] = ""
    size_m: Annotated[tuple[Size, Size, Size], Key("Size"), LENGTH] = (2.5, 4.0, 40.0)
    mass_kg: Annotated[Mass, Key("Mass"), MASS] = 10_000.0
    centre_of_gravity_m: Annotated[tuple[float, float, float], Key("CentreOfGravity"), LENGTH] = (0.0, 1.8, 0.0)
    wheel_radius_m: Annotated[Size, Key("WheelRadius"), LENGTH] = 18 * INCH
    gauge_m: Annotated[tuple[float, float], Key("ORTSTrackGauge"), LENGTH] = (0.0, 0.0)
    wheelbase_m: Annotated[tuple[float, float], Key("ORTSRigidWheelBase"), LENGTH] = (0.0, 0.0)
    passenger_capacity: Annotated[float | None, Key("PassengerCapacity")] = None
    insides: Annotated[list[Inside], Key("Inside")] = []
    other_seats: Annotated[list[Seat], Key("ORTSAlternatePassengerViewPoints/ORTSAlternatePassengerViewPoint")] = []
    cabs_3d: Annotated[list[Cab3D], Key("ORTS3DCab")] = []
    sound: Annotated[str, Key("Sound")] = ""
    sound_let_in_percent: Annotated[NonNegativeFloat | None, Key("ORTSExternalSoundPassedThroughPercent")] = None
    lights: Annotated[Lights | None, Key("Lights")] = None
    extra_shape: Annotated[ExtraShape | None, Key("FreightAnim")] = None
    freight: Annotated[Freight | None, Key("ORTSFreightAnims")] = None
    intake: Annotated[Intake | None, Key("IntakePoint")] = None
    couplings: Annotated[list[Coupling], Key("Coupling")] = []

    davis_a: Annotated[NonNegativeFloat, Key("ORTSDavis_A"), FORCE] = 0.0
    davis_b: Annotated[NonNegativeFloat, Key("ORTSDavis_B"), LINEAR_DRAG] = 0.0
    davis_c: Annotated[NonNegativeFloat, Key("ORTSDavis_C"), QUADRATIC_DRAG] = 0.0
    friction: Annotated[
        tuple[float, float, float, float, float] | None,
        Key("Friction"),
        *(LINEAR_DRAG, NUMBER, SPEED, LINEAR_DRAG, NUMBER),
    ] = None
    bearing_type: Annotated[str, Key("ORTSBearingType")] = "Friction"
    standstill_friction_n: Annotated[NonNegativeFloat, Key("ORTSStandstillFriction"), FORCE] = 0.0
    merge_speed_mps: Annotated[NonNegativeFloat, Key("ORTSMergeSpeed"), SPEED] = 0.0
    trailing_drag_factor: Annotated[NonNegativeFloat, Key("ORTSTrailLocomotiveResistanceFactor")] = 0.2083

    driven_mass_kg: Annotated[Mass | None, Key("ORTSDriveWheelWeight"), MASS] = None
    slipping_grip: Annotated[float, Key("Adheasion"), Bounds(gt=0, le=1)] = 0.27
    adhesion_curve: Annotated[
        tuple[PositiveFloat, PositiveFloat, NonNegativeFloat, PositiveFloat],
        Key("ORTSAdhesion/ORTSCurtius_Kniffler"),
    ] = (7.5, 44.0, 0.161, 0.7)
    anti_slip: Annotated[bool, Key("AntiSlip")] = False
    pantograph_delay_s: Annotated[NonNegativeFloat, Key("ORTSPantographs/Pantograph/Delay"), TIME] = 0.0

    brake_system: Annotated[str, Key("BrakeSystemType")] = ""
    brake_equipment: Annotated[str, Key("BrakeEquipmentType")] = ""
    max_brake_force_n: Annotated[NonNegativeFloat, Key("MaxBrakeForce"), FORCE] = 89_000.0
    max_handbrake_force_n: Annotated[NonNegativeFloat, Key("MaxHandbrakeForce"), FORCE] = 0.0
    shoe_friction: Annotated[tuple[float, ...], Key("ORTSBrakeShoeFriction")] = ()
    full_cylinder_pa: Annotated[PositiveFloat, Key("BrakeCylinderPressureForMaxBrakeBrakeForce"), PRESSURE] = 64 * PSI
    triple_valve_ratio: Annotated[PositiveFloat, Key("TripleValveRatio")] = 2.5
    application_rate: Annotated[PositiveFloat, Key("MaxApplicationRate"), PRESSURE_RATE] = 0.9 * PSI
    release_rate: Annotated[PositiveFloat, Key("MaxReleaseRate"), PRESSURE_RATE] = 1.86 * PSI
    auxiliary_charging_rate: Annotated[PositiveFloat, Key("MaxAuxilaryChargingRate"), PRESSURE_RATE] = 1.684 * PSI
    emergency_charging_rate: Annotated[NonNegativeFloat, Key("EmergencyResChargingRate"), PRESSURE_RATE] = 1.684 * PSI
    emergency_reservoir_m3: Annotated[PositiveFloat, Key("EmergencyResCapacity"), CUBIC_FEET] = 0.07
    emergency_volume_ratio: Annotated[PositiveFloat, Key("EmergencyResVolumeMultiplier")] = 1.4
    pipe_volume_m3: Annotated[PositiveFloat | None, Key("BrakePipeVolume"), CUBIC_FEET] = None

    @property
    def seats(self) -> list[Seat]:
        """The passenger's viewpoints."""
        return [seat for seat in (*self.insides, *self.other_seats) if seat.eye_m]

    @property
    def inside_sound(self) -> str:
        return next((inside.sound for inside in reversed(self.insides) if inside.sound), "")


class VacuumBrake(Block):
    """The same keys mean inches of mercury on a vacuum-braked vehicle."""

    full_cylinder_pa: Annotated[
        PositiveFloat, Key("BrakeCylinderPressureForMaxBrakeBrakeForce"), PRESSURE.bare_in("inhg")
    ] = 21 * PRESSURE.factors["inhg"]
    application_rate: Annotated[PositiveFloat, Key("MaxApplicationRate"), PRESSURE_RATE.bare_in("inhg/s")] = 2.5 * PSI
    release_rate: Annotated[PositiveFloat, Key("MaxReleaseRate"), PRESSURE_RATE.bare_in("inhg/s")] = 2.5 * PSI
