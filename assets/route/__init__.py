"""The built-in route, Ald Valley: its lines, land, scenery and activities."""
