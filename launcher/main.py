"""The entry point. It needs only the standard library, so that it can say which packages are missing."""

import sys


def main() -> None:
    if len(sys.argv) > 1:
        try:
            from launcher.cli import app
        except ImportError:
            from launcher.launch import doctor

            doctor()
            sys.exit(2)
        app(prog_name="highball")
    else:
        from launcher.launch import launch

        sys.exit(launch())
