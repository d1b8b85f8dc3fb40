"""The rows that the physics kernels work on. Specs are frozen; states are all that a tick changes.

SI throughout. Air pressures are above the atmosphere's; on a vacuum brake they are depths of vacuum,
so that in both systems a falling pipe applies the brake. A `*_table` is an offset into the train's tables.
"""

import numpy as np

from runactivity.jit import record

TICK_S = 0.02
TICKS_PER_S = 50
GRAVITY = 9.81
ATMOSPHERE_PA = 101_325.0
NO_TABLE = -1

F, I = np.float64, np.int64  # noqa: E741

THROUGH_PIPE, SINGLE_PIPE, TWIN_PIPE, ELECTRO_PNEUMATIC, VACUUM = range(5)
RELEASING, APPLYING, LAPPED, EMERGENCY = range(4)
NO_RETAINER, SLOW_RELEASE, LOW_RETAINER, HIGH_RETAINER = range(4)
UNPOWERED, DIESEL, ELECTRIC, STEAM = range(4)
STOPPED, STARTING, RUNNING = range(3)
MAX_GEARS = 16

RULES = record(
    electrified=bool,
    simple_adhesion=bool,
    curve_resistance=bool,
    tunnel_resistance=bool,
    graduated_release=bool,
    breaking_couplers=bool,
    alerter=bool,
    overspeed_monitor=bool,
    adhesion_factor=F,
    weather_grip=F,
    sand_grip=F,
)

BODY_SPEC = record(
    mass_kg=F,
    length_m=F,
    davis_a=F,
    davis_b=F,
    davis_c=F,
    starting_n=F,
    merge_mps=F,  # Where the starting resistance has faded into the running one.
    curve_n_m=F,  # Times 1/radius, the curve resistance at a crawl.
    gauge_m=F,
    overturning_mps2=F,  # The sideways acceleration that tips it over on level track.
    # The coupler behind it.
    spacing_m=F,
    free_m=F,  # Half the slack.
    stiffness=F,
    breaking_n=F,
    # Its brake.
    brake_kind=I,
    graduated=bool,
    has_retainer=bool,
    slide_protected=bool,
    direct_share=F,  # Of the engine brake's pressure; 0 if it has none.
    brake_n=F,
    handbrake_n=F,
    shoe_table=I,
    full_pa=F,
    ratio=F,
    application_rate=F,
    release_rate=F,
    auxiliary_rate=F,
    emergency_rate=F,
    auxiliary_per_pipe=F,  # Ratios of volumes.
    emergency_per_auxiliary=F,
    pipe_m3=F,
    # The pipe to the vehicle behind.
    pipe_push=F,
    pipe_keep=F,
    pipe_smoothing_m3=F,
)

BODY = record(
    position_m=F,  # Of its middle, on the train's way.
    speed_mps=F,
    piece=I,
    force_n=F,  # Along the way.
    holding_n=F,  # Opposes motion, and never causes it.
    brake_n=F,
    coupler_n=F,  # Behind it; positive in tension.
    parted=bool,
    skidding=bool,
    front_hose_open=bool,  # To the air.
    rear_hose_open=bool,
    hose_apart=bool,  # From the vehicle behind.
    front_cock_shut=bool,
    rear_cock_shut=bool,
    bleeding=bool,
    cut_out=bool,  # An engine that is only hauled.
    venting=bool,
    valve=I,
    retainer=I,
    handbrake=F,
    pipe_pa=F,
    pipe_flow=F,  # To the vehicle behind, in Pa m3/s.
    chamber_pa=F,  # The quick-action chamber: it follows a service reduction, but not a faster one.
    auxiliary_pa=F,
    emergency_pa=F,
    control_pa=F,
    automatic_pa=F,
    cylinder_pa=F,
)

ENGINE_SPEC = record(
    vehicle=I,
    kind=I,
    max_force_n=F,
    max_power_w=F,
    max_speed_mps=F,
    derating=F,  # Per newton of average force.
    derating_s=F,
    force_table=I,
    power_cut_pa=F,
    dynamic_table=I,
    dynamic_delay_s=F,
    auto_bail_off=bool,
    driven_kg=F,
    wheel_radius_m=F,
    adhesion=(F, 4),
    slipping_grip=F,
    anti_slip=bool,
    sanding_below_mps=F,
    # Electric.
    pantograph_s=F,
    manual_breaker=bool,
    breaker_s=F,
    power_on_s=F,
    # Diesel.
    idle_rpm=F,
    max_rpm=F,
    rpm_rates=(F, 4),  # Rise and fall per second, then per second squared.
    rpm_table=I,
    throttle_table=I,
    fuel_table=I,
    power_table=I,
    torque_table=I,
    unloading_mps=F,
    fuel_capacity=F,  # Cubic metres of diesel, or kilograms of coal.
    gear_count=I,
    automatic_gears=bool,
    braking_from_gear=I,
    gear_speeds_mps=(F, MAX_GEARS),
    gear_forces_n=(F, MAX_GEARS),
    gear_up=F,
    gear_down=F,
    coasting_n=F,
    # Steam.
    boiler_pa=F,
    boiler_m3=F,
    force_per_pa=F,
    swept_m3_per_m=F,
    revolutions_per_m=F,
    admission_table=I,
    wire_drawing=F,
    superheat_k=F,
    max_steam_kg_s=F,
    steam_per_coal=F,
    ideal_fire_kg=F,
    max_firing_kg_s=F,
    shovel_kg=F,
    water_capacity_kg=F,
)

ENGINE = record(
    powered=bool,
    force_n=F,  # At the rail, toward the way's greater distances.
    average_force_n=F,
    dynamic_n=F,
    dynamic_timer_s=F,
    slip_mps=F,
    slipping=bool,
    pantographs=(F, 2),  # 0 down, 1 up.
    supply_timer_s=F,
    breaker_closed=bool,
    running=I,
    rpm=F,
    gear=I,
    fuel=F,
    boiler_pa=F,
    boiler_water_kg=F,
    tender_water_kg=F,
    fire_kg=F,
    burn_kg_s=F,
    steam_made_kg_s=F,
    steam_used_kg_s=F,
    safety_valve=bool,
    auto_feed=bool,
)

MONITOR_SPEC = record(
    fitted=bool,
    alarm_s=F,
    penalty_after_s=F,
    penalty_lasts_s=F,
    full_brake=bool,
    emergency_brake=bool,
    cuts_power=bool,
    stops_engine=bool,
    reset_at_rest=bool,
    reset_in_neutral=bool,
    reset_by_button=bool,
    overspeed_mps=F,
    line_margin_mps=F,
)

# The train as a whole, and the brake valve of the cab that drives it.
TRAIN_SPEC = record(
    lead=I,  # The vehicle that is driven from.
    lead_engine=I,  # Its row among the engines, or -1.
    facing=F,  # +1 if that cab looks toward vehicle 0's end.
    mass_kg=F,
    brake_n=F,
    max_force_n=F,
    max_power_w=F,
    vacuum=bool,
    graduated=bool,
    electro_pneumatic=bool,
    electro_pneumatic_throughout=bool,
    blended=bool,
    system_pa=F,
    full_service_pa=F,
    head_start_pa=F,
    release_rate=F,
    application_rate=F,
    emergency_rate=F,
    charging_rate=F,
    leak_rate=F,
    service_s=F,
    emergency_s=F,
    valve_share=F,
    breathing_rate=F,
    direct_apply_rate=F,
    direct_release_rate=F,
    main_pa=F,
    restart_pa=F,
    main_m3=F,
    compressor_rate=F,
    brake_lag_s=F,
    alerter=MONITOR_SPEC,
    overspeed=MONITOR_SPEC,
)

# What a brake handle asks of the pressure that it governs: rise if below one bound, fall if above another.
DEMAND = record(rise_to_pa=F, fall_to_pa=F, rise_rate=F, fall_rate=F)
MONITOR = record(timer_s=F, penalty_s=F, alarm=bool, penalty=bool)

CONTROL_NAMES = (
    *("reverser", "throttle", "train_brake", "engine_brake", "dynamic_brake", "gear", "bail_off", "emergency"),
    *("handbrakes", "retainers", "hoses", "horn", "bell", "alerter_reset", "sander"),
    *("pantograph", "pantograph_2", "breaker", "engine", "other_engines"),
    *("cylinder_cocks", "manual_firing", "firing_rate", "shovel", "fire_door", "blower", "damper"),
    *("injector_1", "injector_2", "injector_1_flow", "injector_2_flow"),
    *("headlight", "wipers", "cab_light", "mirrors", "doors_left", "doors_right", "refuel", "turntable"),
)
CONTROLS = record(**dict.fromkeys(CONTROL_NAMES, F))

TRAIN = record(
    controls=CONTROLS,
    pipe_demand=DEMAND,
    direct_demand=DEMAND,
    wire_demand=F,  # The electro-pneumatic brake: negative holds it as it is.
    valve_isolated=bool,
    valve_emergency=bool,
    equalising_pa=F,
    wire=F,
    direct_pa=F,
    main_pa=F,
    compressor_on=bool,
    alerter=MONITOR,
    overspeed=MONITOR,
    # The computer driver. Its distances are the way's times `direction`, so they grow as the train goes.
    autopilot=bool,
    direction=F,
    stop_m=F,
    planned_mps2=F,
    most_mps2=F,  # Of acceleration; 0 for the usual.
    brake_share=F,
    limit_row=I,
    limit_mps=F,
    # Results of the last tick.
    tick=I,
    asleep=bool,
    speed_mps=F,  # Of the centre of mass, along the way.
    tractive_n=F,
    brake_n=F,
    resistance_n=F,
    gravity_n=F,
    # Totals and peaks.
    distance_m=F,
    max_speed_mps=F,
    overspeed_s=F,
    electric_j=F,  # Work done at the rail by electric engines.
    diesel_m3=F,
    coal_kg=F,
    water_kg=F,
    impulse_ns=F,  # This and the next three cover the present second.
    peak_coupler_n=F,
    slipped=bool,
    skidded=bool,
    parted=bool,
    buffer_impact_mps=F,
    overturning_mps=F,
)

# In the driver's distances, for the train's leading end. The computer keeps `caution_mps` under it, as on sight.
LIMIT = record(from_m=F, speed_mps=F, caution_mps=F)
