"""The built-in sounds: waves that are synthesised, and the .sms files that play them."""
