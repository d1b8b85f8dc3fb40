"""The Engine block of an .eng file: traction, the driver's levers and the safety devices."""

from typing import Annotated

from runactivity.formats.declared import At, Block, Bounds, Inline, Key, Keyword, NonNegativeFloat, PositiveFloat
from runactivity.formats.lights import Triple
from runactivity.formats.units import (
    AREA,
    CUBIC_FEET,
    ENERGY_DENSITY,
    FORCE,
    INCH,
    KPH,
    LENGTH,
    LITRES,
    MASS,
    MASS_RATE,
    POWER,
    PRESSURE,
    PRESSURE_RATE,
    PSI,
    SPEED,
    SPEED_MPH,
    SPEED_OR_FORCE,
    TIME,
    Quantity,
)
from runactivity.formats.wagon import Nozzle, Size

CURRENT = Quantity("a current", {"a": 1, "amp": 1, "amps": 1})
INSTEAD_OF_SCRIPTS = {
    "ORTSTrainControlSystem": "the alerter and the overspeed monitor of its file",
    "ORTSTrainBrakeController": "the train brake's notches",
    "ORTSEngineBrakeController": "the engine brake's notches",
    "ORTSCircuitBreaker": "an automatic breaker",
    "ORTSTractionCutOffRelay": "an automatic relay",
    "ORTSPowerSupply": "the standard power supply",
}
Share = Annotated[float, Bounds(ge=0, le=1)]


class Notch(Block):
    value: Annotated[float, At(0)] = 0.0
    smooth: Annotated[bool, At(1)] = False
    state: Annotated[str, At(2)] = "Dummy"


class Controller(Block):
    minimum: Annotated[float, At(0)] = 0.0
    maximum: Annotated[float, At(1)] = 1.0
    step: Annotated[float, At(2)] = 0.025
    start: Annotated[float, At(3)] = 0.0
    notches: Annotated[list[Notch], Key("NumNotches/Notch", counted=True)] = []


class CombinedControl(Block):
    """One handle that gives power on one side of `split`, and brakes on the other."""

    minimum: Annotated[float, At(0)] = 0.0
    maximum: Annotated[float, At(1)] = 1.0
    split: Annotated[float, At(2), Bounds(gt=0, lt=1)] = 0.5
    start: Annotated[float, At(3)] = 0.5
    power: Annotated[str, At(4)] = "throttle"
    brake: Annotated[str, At(5)] = "dynamic"


class BrakeValve(Block):
    system_pa: Annotated[PositiveFloat, Key("MaxSystemPressure"), PRESSURE] = 90 * PSI
    full_service_pa: Annotated[PositiveFloat, Key("FullServicePressureDrop"), PRESSURE] = 26 * PSI
    first_reduction_pa: Annotated[NonNegativeFloat, Key("MinPressureReduction"), PRESSURE] = 6 * PSI
    release_rate: Annotated[PositiveFloat, Key("MaxReleaseRate"), PRESSURE_RATE] = 5 * PSI
    quick_release_rate: Annotated[PositiveFloat, Key("MaxQuickReleaseRate"), PRESSURE_RATE] = 10 * PSI
    application_rate: Annotated[PositiveFloat, Key("MaxApplicationRate"), PRESSURE_RATE] = 2 * PSI
    emergency_rate: Annotated[PositiveFloat, Key("EmergencyApplicationRate"), PRESSURE_RATE] = 10 * PSI


class ForceCurve(Block):
    setting: Annotated[str, Keyword()] = "0"  # The lever's position stands where a name would.
    points: Annotated[tuple[float, ...], At(0), SPEED_OR_FORCE] = ()


class ForceCurves(Block):
    curves: Annotated[list[ForceCurve], Key("*")] = []


class TractionTable(Block):
    throttles: Annotated[tuple[float, ...], Key("Throttle")] = ()
    rows: Annotated[tuple[float, ...], Key("Table"), SPEED_OR_FORCE] = ()


class DynamicBrake(Block):
    min_speed_mps: Annotated[NonNegativeFloat, Key("MinUsableSpeed"), SPEED_MPH] = 5 * KPH
    full_from_mps: Annotated[NonNegativeFloat, Key("FadingSpeed"), SPEED_MPH] = 30 * KPH
    full_to_mps: Annotated[NonNegativeFloat, Key("MaximumEffectiveSpeed"), SPEED_MPH] = 999 * KPH
    fade_out_mps: Annotated[NonNegativeFloat, Key("MaximumSpeedForFadeOut"), SPEED_MPH] = 999 * KPH
    faded_share: Annotated[NonNegativeFloat, Key("EffectAtMaximumFadeOut")] = 0.0
    max_force_n: Annotated[NonNegativeFloat, Key("MaximumForce"), FORCE] = 0.0
    delay_s: Annotated[NonNegativeFloat, Key("DelayTimeBeforeEngaging"), TIME] = 0.0


class DieselEngine(Block):
    idle_rpm: Annotated[PositiveFloat | None, Key("IdleRPM")] = None
    max_rpm: Annotated[PositiveFloat | None, Key("MaxRPM")] = None
    rise_rpm_per_s: Annotated[PositiveFloat | None, Key("ChangeUpRPMpS")] = None
    fall_rpm_per_s: Annotated[PositiveFloat | None, Key("ChangeDownRPMpS")] = None
    rise_rpm_per_s2: Annotated[PositiveFloat | None, Key("RateOfChangeUpRPMpSS")] = None
    fall_rpm_per_s2: Annotated[PositiveFloat | None, Key("RateOfChangeDownRPMpSS")] = None
    max_power_w: Annotated[PositiveFloat | None, Key("MaximalPower"), POWER] = None
    rpm_by_percent: Annotated[tuple[float, ...], Key("ThrottleRPMTab")] = ()
    litres_per_hour_by_rpm: Annotated[tuple[float, ...], Key("DieselConsumptionTab")] = ()
    power_by_rpm: Annotated[tuple[float, ...], Key("DieselPowerTab"), POWER] = ()
    torque_by_rpm: Annotated[tuple[float, ...], Key("DieselTorqueTab")] = ()


class Diesel(Block):
    idle_rpm: Annotated[PositiveFloat, Key("DieselEngineIdleRPM")] = 300.0
    max_rpm: Annotated[PositiveFloat, Key("DieselEngineMaxRPM")] = 600.0
    rpm_per_s: Annotated[PositiveFloat, Key("DieselEngineMaxRPMChangeRate")] = 40.0
    max_power_w: Annotated[PositiveFloat | None, Key("ORTSDieselEngineMaxPower"), POWER] = None
    tank_m3: Annotated[PositiveFloat, Key("MaxDieselLevel"), LITRES] = 5.0
    idle_m3_per_h: Annotated[NonNegativeFloat, Key("DieselUsedPerHourAtIdle"), LITRES] = 1e-3
    full_m3_per_h: Annotated[NonNegativeFloat, Key("DieselUsedPerHourAtMaxPower"), LITRES] = 1e-3
    unloading_speed_mps: Annotated[NonNegativeFloat, Key("ORTSUnloadingSpeed"), SPEED] = 0.0
    engines: Annotated[list[DieselEngine], Key("ORTSDieselEngines/Diesel", counted=True)] = []


class Gearbox(Block):
    gear_count: Annotated[int, Key("NumberOfGears"), Bounds(ge=0, le=16)] = 0
    operation: Annotated[str, Key("Operation")] = "manual"
    engine_braking: Annotated[str, Key("EngineBraking")] = "none"
    top_speeds_mps: Annotated[tuple[PositiveFloat, ...], Key("MaxSpeedForGears"), SPEED_MPH] = ()
    forces_n: Annotated[tuple[PositiveFloat, ...], Key("MaxTractiveForceForGears"), FORCE] = ()
    coasting_force_n: Annotated[NonNegativeFloat, Key("CoastingForce"), FORCE] = 0.0
    up_share: Annotated[Share, Key("UpGearProportion")] = 0.85
    down_share: Annotated[Share, Key("DownGearProportion")] = 0.35


class Steam(Block):
    cylinder_count: Annotated[int, Key("NumCylinders"), Bounds(ge=1, le=8)] = 2
    bore_m: Annotated[Size, Key("CylinderDiameter"), LENGTH] = 20 * INCH
    stroke_m: Annotated[Size, Key("CylinderStroke"), LENGTH] = 26 * INCH
    boiler_pa: Annotated[float, Key("MaxBoilerPressure"), PRESSURE, Bounds(ge=2e5, le=1.2e7)] = 180 * PSI
    boiler_m3: Annotated[PositiveFloat | None, Key("BoilerVolume"), CUBIC_FEET] = None
    boiler_type: Annotated[str, Key("ORTSSteamBoilerType")] = ""
    superheater: Annotated[float, Key("SuperHeater")] = 1.0
    grate_m2: Annotated[PositiveFloat | None, Key("ORTSGrateArea"), AREA] = None
    evaporation_m2: Annotated[PositiveFloat | None, Key("ORTSEvaporationArea"), AREA] = None
    superheat_m2: Annotated[NonNegativeFloat, Key("ORTSSuperheatArea"), AREA] = 0.0
    evaporation_rate: Annotated[PositiveFloat, Key("ORTSBoilerEvaporationRate")] = 15.0  # lb/ft2/h
    cylinder_efficiency: Annotated[PositiveFloat, Key("ORTSCylinderEfficiencyRate")] = 1.0
    wire_drawing: Annotated[PositiveFloat, Key("ORTSSuperheatCutoffPressureFactor")] = 40.0
    max_power_w: Annotated[PositiveFloat | None, Key("ORTSMaxIndicatedHorsepower"), POWER.bare_in("hp")] = None
    gear_ratio: Annotated[PositiveFloat, Key("ORTSSteamGearRatio")] = 1.0
    coal_j_per_kg: Annotated[PositiveFloat, Key("ORTSFuelCalorific"), ENERGY_DENSITY] = 33.4e6
    coal_kg: Annotated[PositiveFloat, Key("MaxTenderCoalMass"), MASS] = 6_000.0
    water_kg: Annotated[PositiveFloat, Key("MaxTenderWaterMass"), MASS] = 18_000.0
    shovel_kg: Annotated[PositiveFloat, Key("ShovelCoalMass"), MASS] = 6.0
    firing_kg_per_s: Annotated[PositiveFloat | None, Key("SteamFiremanMaxPossibleFiringRate"), MASS_RATE] = None


class Monitor(Block):
    alarm_s: Annotated[NonNegativeFloat, Key("MonitoringDeviceAlarmTimeLimit"), TIME] = 60.0
    penalty_after_s: Annotated[NonNegativeFloat, Key("MonitoringDeviceMonitorTimeLimit"), TIME] = 66.0
    penalty_lasts_s: Annotated[NonNegativeFloat, Key("MonitoringDevicePenaltyTimeLimit"), TIME] = 0.0
    full_brake: Annotated[bool, Key("MonitoringDeviceAppliesFullBrake", explicit=True)] = True
    emergency_brake: Annotated[bool, Key("MonitoringDeviceAppliesEmergencyBrake")] = False
    cuts_power: Annotated[bool, Key("MonitoringDeviceAppliesCutsPower")] = False
    stops_engine: Annotated[bool, Key("MonitoringDeviceAppliesShutsDownEngine")] = False
    reset_at_rest: Annotated[bool, Key("MonitoringDeviceResetOnZeroSpeed", explicit=True)] = True
    reset_in_neutral: Annotated[bool, Key("MonitoringDeviceResetOnDirectionNeutral")] = False
    reset_by_button: Annotated[bool, Key("MonitoringDeviceResetOnResetButton")] = False
    overspeed_mps: Annotated[NonNegativeFloat, Key("MonitoringDeviceTriggerOnOverspeed"), SPEED_MPH] = 0.0
    watches_line_speed: Annotated[bool, Key("MonitoringDeviceTriggerOnTrackOverspeed")] = False
    margin_mps: Annotated[NonNegativeFloat, Key("MonitoringDeviceTriggerOnTrackOverspeedMargin"), SPEED] = 4.0
    grace_s: Annotated[NonNegativeFloat, Key("MonitoringDeviceAlarmTimeBeforeOverspeed"), TIME] = 5.0


class Engine(Block):
    identifier: Annotated[str, At(0)] = ""
    wagon: Annotated[str, Key("Wagon")] = ""
    type: Annotated[str, Key("Type")] = ""
    name: Annotated[str, Key("Name")] = ""
    cab_view: Annotated[str, Key("CabView")] = ""
    procedures: Annotated[str, Key("EngineOperatingProcedures")] = ""
    head_out_m: Annotated[Triple | None, Key("HeadOut"), LENGTH] = None
    sound: Annotated[str, Key("Sound")] = ""
    exhausts: Annotated[list[Nozzle], Key("Effects/DieselSpecialEffects/*")] = []
    steam_nozzles: Annotated[list[Nozzle], Key("Effects/SteamSpecialEffects/*")] = []
    max_current_a: Annotated[NonNegativeFloat, Key("MaxCurrent"), CURRENT] = 0.0
    wheel_radius_m: Annotated[Size, Key("WheelRadius"), LENGTH] = 30 * INCH
    max_power_w: Annotated[PositiveFloat | None, Key("MaxPower"), POWER] = None
    max_force_n: Annotated[PositiveFloat | None, Key("MaxForce"), FORCE] = None
    continuous_force_n: Annotated[NonNegativeFloat, Key("MaxContinuousForce"), FORCE] = 0.0
    derating_time_s: Annotated[PositiveFloat, Key("ORTSContinuousForceTimeFactor"), TIME] = 1800.0
    max_speed_mps: Annotated[PositiveFloat | None, Key("MaxVelocity"), SPEED] = None
    force_curves: Annotated[ForceCurves | None, Key("ORTSMaxTractiveForceCurves")] = None
    traction_table: Annotated[TractionTable | None, Key("ORTSTractionCharacteristics")] = None
    brake_cuts_power: Annotated[bool, Key("DoesBrakeCutPower")] = False
    power_cut_pa: Annotated[NonNegativeFloat, Key("BrakeCutsPowerAtBrakeCylinderPressure"), PRESSURE] = 4 * PSI
    anti_slip: Annotated[bool, Key("AntiSlip")] = False
    sanding_below_mps: Annotated[NonNegativeFloat, Key("Sanding"), SPEED] = 30.0
    circuit_breaker: Annotated[str, Key("ORTSCircuitBreaker")] = "Automatic"
    breaker_delay_s: Annotated[NonNegativeFloat, Key("ORTSCircuitBreakerClosingDelay"), TIME] = 0.0
    power_on_delay_s: Annotated[NonNegativeFloat, Key("ORTSPowerOnDelay"), TIME] = 0.0
    diesel: Annotated[Diesel, Inline()] = Diesel()
    gearbox: Annotated[Gearbox, Inline("GearBox")] = Gearbox()
    steam: Annotated[Steam, Inline()] = Steam()

    dynamic_brake: Annotated[DynamicBrake, Inline("DynamicBrakes")] = DynamicBrake()
    dynamic_curves: Annotated[ForceCurves | None, Key("ORTSDynamicBrakeForceCurves")] = None
    auto_bail_off: Annotated[bool, Key("DynamicBrakeHasAutoBailOff")] = False
    brake_controllers: Annotated[str, Key("BrakesEngineControllers")] = ""
    main_reservoir_pa: Annotated[PositiveFloat, Key("AirBrakesMainMaxAirPressure"), PRESSURE] = 130 * PSI
    compressor_restart_pa: Annotated[PositiveFloat, Key("AirBrakesCompressorRestartPressure"), PRESSURE] = 110 * PSI
    main_reservoir_m3: Annotated[PositiveFloat, Key("AirBrakesMainResVolume"), CUBIC_FEET] = 0.3
    compressor_rate: Annotated[PositiveFloat, Key("ORTSMainResChargingRate"), PRESSURE_RATE] = 0.4 * PSI
    pipe_charging_rate: Annotated[PositiveFloat | None, Key("ORTSBrakePipeChargingRate"), PRESSURE_RATE] = None
    pipe_leak_rate: Annotated[NonNegativeFloat, Key("TrainPipeLeakRate"), PRESSURE_RATE] = 0.0
    pipe_time_s: Annotated[PositiveFloat, Key("ORTSBrakePipeTimeFactor"), TIME] = 0.0015
    service_time_s: Annotated[PositiveFloat | None, Key("ORTSBrakeServiceTimeFactor"), TIME] = None
    emergency_time_s: Annotated[PositiveFloat | None, Key("ORTSBrakeEmergencyTimeFactor"), TIME] = None
    direct_apply_rate: Annotated[PositiveFloat, Key("ORTSEngineBrakeApplicationRate"), PRESSURE_RATE] = 12.5 * PSI
    direct_release_rate: Annotated[PositiveFloat, Key("ORTSEngineBrakeReleaseRate"), PRESSURE_RATE] = 12.5 * PSI
    train_valve: Annotated[BrakeValve, Inline("TrainBrakesController")] = BrakeValve()
    engine_valve: Annotated[BrakeValve, Inline("EngineBrakesController")] = BrakeValve()

    throttle: Annotated[Controller | None, Key("EngineControllers/Throttle|Regulator")] = None
    cut_off: Annotated[Controller | None, Key("EngineControllers/Cutoff")] = None
    train_brake: Annotated[Controller | None, Key("EngineControllers/Brake_Train")] = None
    engine_brake: Annotated[Controller | None, Key("EngineControllers/Brake_Engine")] = None
    dynamic_lever: Annotated[Controller | None, Key("EngineControllers/Brake_Dynamic")] = None
    combined_control: Annotated[CombinedControl | None, Key("EngineControllers/Combined_Control")] = None
    alerter: Annotated[Monitor | None, Key("VigilanceMonitor")] = None
    overspeed_monitor: Annotated[Monitor | None, Key("OverspeedMonitor")] = None


class ScriptedDevice(Block):
    """A key that may name a C# script."""

    key: Annotated[str, Keyword()] = ""
    choice: Annotated[str, At(0)] = ""


class Scripts(Block):
    devices: Annotated[list[ScriptedDevice], Key("|".join(INSTEAD_OF_SCRIPTS))] = []
