"""The entry point. It needs only the standard library, so that it can say which packages are missing."""

import io
import sys


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name from content may not fit the terminal's encoding.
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
