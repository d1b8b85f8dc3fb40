"""`python -m runactivity FILE.act` is `highball run FILE.act`."""

from runactivity.cli import new_app, run

app = new_app()
app.command()(run)
app()
