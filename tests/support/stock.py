"""Vehicle files with round figures. Further keys override the ones given here."""

NO_RESISTANCE = "ORTSDavis_A ( 1e-9 ) ORTSDavis_B ( 1e-9 ) ORTSDavis_C ( 1e-9 ) ORTSStandstillFriction ( 1e-9 )"
NOTCHES = (
    "Notch ( 0 0 TrainBrakesControllerReleaseStart ) Notch ( 0.1 1 TrainBrakesControllerGraduatedSelfLapLimitedStart )"
    " Notch ( 0.9 0 TrainBrakesControllerFullServiceStart ) Notch ( 1 0 TrainBrakesControllerEmergencyStart )"
)


def wagon(keys=""):
    return f"""Wagon ( w Type ( Freight ) Size ( 3 4 15 ) Mass ( 50t )
        ORTSDavis_A ( 600 ) ORTSDavis_B ( 6 ) ORTSDavis_C ( 0.6 ) ORTSBearingType ( Roller )
        Coupling ( Spring ( Stiffness ( 1e7 1e7 ) Break ( 1e6 1e6 ) r0 ( 0 20cm ) ) )
        BrakeSystemType ( air_single_pipe ) BrakeEquipmentType ( "handbrake, triple_valve" )
        MaxBrakeForce ( 40kN ) MaxHandbrakeForce ( 20kN ) MaxApplicationRate ( 8 ) MaxReleaseRate ( 8 )
        MaxAuxilaryChargingRate ( 2 ) EmergencyResCapacity ( 2 )
        {keys} )"""


def engine(kind="Electric", keys="", body="", notches=NOTCHES):
    return f"""{wagon(f"Type ( Engine ) Mass ( 100t ) MaxBrakeForce ( 80kN ) {body}")}
Engine ( e Type ( {kind} ) CabView ( e.cvf ) MaxForce ( 200kN ) MaxPower ( 2000kW ) MaxVelocity ( 50 )
        TrainBrakesControllerMaxApplicationRate ( 4 ) TrainBrakesControllerEmergencyApplicationRate ( 40 )
        AirBrakesMainResVolume ( 40 ) ORTSMainResChargingRate ( 1 )
        EngineControllers ( Brake_Train ( 0 1 0.05 0 NumNotches ( 4 {notches} ) ) )
        {keys} )"""
