"""`python -m launcher` is `highball`."""

from launcher.main import main

main()
