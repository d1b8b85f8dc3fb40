"""A day of trains: timetables, pools, stabled trains and the weather that goes with them."""
