"""`python -m runactivity FILE.act` is `highball run FILE.act`."""

import typer

from runactivity.cli import run

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(run)
app()
