"""The commands of `highball fleet`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from launcher.options import AsJson
from runactivity.cli import errors_as_one_line
from runactivity.reports.summary import printable

app = typer.Typer(help="Careers: companies, and the trains that they own.", rich_markup_mode=None, no_args_is_help=True)
CareerName = Annotated[str, typer.Argument(metavar="CAREER", help="A career's name, or its file.")]
ChosenType = Annotated[str | None, typer.Option("--as", metavar="TYPE", help="The type, for a dual certificate.")]


@app.command()
def new(
    career: CareerName,
    market: Annotated[Path | None, typer.Option(metavar="FILE.toml", help="A market of your own.")] = None,
    install: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="Make the market from this install's consists."),
    ] = None,
) -> None:
    """Start a career."""
    with errors_as_one_line():
        from runactivity.fleet.market import read_market
        from runactivity.fleet.markets import market_for
        from runactivity.fleet.store import career_file, create_career

        file, installs = career_file(career), install or []
        made = create_career(file, read_market(market) if market else market_for(installs), installs)
        names = " or ".join(company.name for company in made.market.companies) or "a company of any name"
        print(printable(f"The career is in {file}. Next, found {names}."))


@app.command()
def found(career: CareerName, company: str, chosen: ChosenType = None) -> None:
    """Found a company, with its cash and its first trains."""
    _apply(career, "found", company, chosen)


@app.command()
def buy(career: CareerName, company: str, certificate: str, chosen: ChosenType = None) -> None:
    """Buy a certificate from the bank or the pool, with its train."""
    _apply(career, "buy", company, certificate, chosen)


@app.command()
def trade(
    career: CareerName,
    certificate: str,
    to: Annotated[str, typer.Option(metavar="COMPANY", help="The buyer.")],
    price: Annotated[int, typer.Option(metavar="N", help="What the buyer pays the seller.")],
) -> None:
    """Sell a certificate and its train to another company."""
    _apply(career, "trade", certificate, to, price)


@app.command()
def discard(career: CareerName, certificate: str) -> None:
    """Scrap a train and put its certificate in the pool. Nothing is refunded."""
    _apply(career, "discard", certificate)


@app.command()
def charter(career: CareerName, company: str, charter: str) -> None:
    """Buy a charter, which grants an extra train."""
    _apply(career, "charter", company, charter)


@app.command()
def show(career: CareerName, as_json: AsJson = False) -> None:
    """Show the companies, their trains, and what is for sale."""
    with errors_as_one_line():
        from runactivity.fleet.overview import overview, overview_lines
        from runactivity.fleet.store import career_file, load_career

        loaded = load_career(career_file(career))
        print(json.dumps(overview(loaded)) if as_json else "\n".join(map(printable, overview_lines(loaded))))


def _apply(career: str, rule: str, *arguments: Any) -> None:
    with errors_as_one_line():
        from runactivity.fleet import rules
        from runactivity.fleet.store import career_file, changing

        with changing(career_file(career)) as current:
            news = getattr(rules, rule)(current, *arguments)
        print(printable(news))
