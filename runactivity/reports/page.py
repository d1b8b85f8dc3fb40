"""The run report as one HTML page that needs no other file and runs no script."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from runactivity.reports.debrief import Debrief
from runactivity.reports.markup import table, tag
from runactivity.reports.score import Stop
from runactivity.reports.speed_chart import speed_chart
from runactivity.reports.units import Units, clock, lapse

Json = dict[str, Any]
_OUTCOMES = {"completed": "Completed", "failed": "Failed", "waiting": "Waiting", "duration": "Time up", "quit": "Left"}
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2530; --soft: #66727f; --rule: #dde2e8; --paper: #f4f6f8; --card: #fff;
  --blue: #1769c2; --good: #19753c; --bad: #c5302b; --amber: #a9690b; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e9ef; --soft: #97a3b0; --rule: #2f3944; --paper: #12171d;
  --card: #1b222b; --blue: #6cb2ff; --good: #5fcf8b; --bad: #ff7d76; --amber: #e9b04f; } }
body { margin: 0 auto; padding: 24px 16px; max-width: 1060px; font: 15px/1.45 system-ui, sans-serif;
  color: var(--ink); background: var(--paper); overflow-wrap: anywhere; }
header, section { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; padding: 16px 22px;
  margin-bottom: 14px; }
header { display: flex; justify-content: space-between; align-items: center; gap: 24px; }
h1 { margin: 0; font-size: 26px; } h2 { margin: 0 0 10px; font-size: 17px; } p { margin: 4px 0; }
h3 { margin: 12px 0 4px; font-size: 14px; } summary { cursor: pointer; font-weight: 600; }
.soft, dt, th { color: var(--soft); font-size: 13px; font-weight: 400; }
.score { text-align: center; flex: none; } .score b { display: block; font-size: 52px; line-height: 1; }
.completed, .on-time { color: var(--good); } .failed, .missed, .left-too-soon { color: var(--bad); }
.late, .waiting { color: var(--amber); } .not-reached { color: var(--soft); }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(170px, 1fr)); gap: 12px; margin: 0; }
dd { margin: 0; font-size: 19px; font-weight: 600; }
.wide { overflow-x: auto; overflow-wrap: normal; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 14px 5px 0; text-align: left; } td { border-top: 1px solid var(--rule); }
svg { display: block; width: 100%; min-width: 700px; } svg text { fill: var(--soft); font-size: 11px; }
svg .caption { fill: var(--ink); font-size: 12px; paint-order: stroke; stroke: var(--card); stroke-width: 4; }
polyline { fill: none; stroke-width: 1.3; stroke-linejoin: round; } polyline:hover { stroke-width: 3; }
.grid { stroke: var(--rule); } .station { stroke: var(--soft); stroke-dasharray: 2 3; stroke-width: .7; }
.speed { stroke: var(--blue); stroke-width: 1.8; } .speed-fill { fill: var(--blue); opacity: .12; }
.limit { stroke: var(--bad); } .gradient { fill: var(--amber); fill-opacity: .3; stroke: var(--amber); }
.passenger { stroke: var(--blue); } .freight { stroke: var(--amber); }
.player { stroke: var(--bad); stroke-width: 2.5; }
"""


def report_page(report: Json, debrief: Debrief, graphs: Iterable[Element], units: Units) -> str:
    """`report` is the JSON report of the same run."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{report['title']}: Highball report"),
        tag("style", _STYLE),
    )
    body = tag("body", _heading(report, debrief), *_own_run(report, debrief, units), *_railway(report, graphs, units))
    return "<!DOCTYPE html>\n" + tostring(tag("html", head, body, lang="en"), "unicode", method="html")


def _section(title: str, *contents: Element) -> Element:
    return tag("section", tag("h2", title), *contents)


def _folded(title: str, contents: Element, is_open: bool) -> Element:
    return tag("section", tag("details", tag("summary", title), contents, **({"open": ""} if is_open else {})))


def _heading(report: Json, debrief: Debrief) -> Element:
    outcome = tag("b", f"{_OUTCOMES[report['outcome']]}. ", class_=report["outcome"])
    words = tag(
        "div",
        tag("p", report["route"], class_="soft"),
        tag("h1", report["title"]),
        tag("p", outcome, tag("span", debrief.reason)),
        *(tag("p", remark) for remark in debrief.remarks),
    )
    score = tag("div", tag("b", str(debrief.score)), tag("span", "out of 100", class_="soft"), class_="score")
    return tag("header", words, *[score] * (debrief.score is not None))


def _own_run(report: Json, debrief: Debrief, units: Units) -> Iterator[Element]:
    yield tag("section", tag("dl", *(tag("div", tag("dt", label), tag("dd", text)) for label, text in debrief.rows)))
    if debrief.penalties:
        yield _section("Points lost", table(("For", "Points"), ((why, str(lost)) for why, lost in debrief.penalties)))
    if pay := report.get("pay"):
        lines = [(label, f"{amount:,}") for label, amount in [*pay["lines"], ("Total", pay["total"])]]
        yield _section("Pay", table(("For", "Amount"), lines), tag("p", pay["sentence"]))
    if debrief.work_orders:
        rows = (
            (job.task, ", ".join(job.vehicles), job.place, "Yes" if job.done else "No") for job in debrief.work_orders
        )
        yield _section("Work orders", table(("Task", "Vehicles", "Where", "Done"), rows))
    if len(debrief.distance_m) and debrief.distance_m[-1] > 0:
        yield _section("Speed", tag("div", speed_chart(debrief, units), class_="wide"))
    if debrief.stops:
        header = ("Station", "Due", "Arrived", "Due out", "Left", "Timekeeping", "Stopped", "")
        yield _section("Stops", table(header, (_stop_row(stop, units) for stop in debrief.stops)))


def _stop_row(stop: Stop, units: Units) -> list[Element | str]:
    times = (stop.booked_arrival_s, stop.arrival_s, stop.booked_departure_s, stop.departure_s)
    late_s, error_m = stop.late_s, stop.error_m
    accuracy = f"{units.distance(abs(error_m))} {'past' if error_m > 0 else 'short'}"
    return [
        stop.station,
        *("" if time is None else clock(time) for time in times),
        "" if late_s is None else f"{lapse(abs(late_s))} {'late' if late_s > 0 else 'early'}" if late_s else "exact",
        "" if stop.arrival_s is None else accuracy if abs(error_m) >= 1 else "on the mark",
        tag("span", stop.verdict, class_=stop.verdict.lower().replace(" ", "-")),
    ]


def _railway(report: Json, graphs: Iterable[Element], units: Units) -> Iterator[Element]:
    if drawn := list(graphs):
        key = "The player's train is red, other passenger trains blue and freight amber. Point at a line for its name."
        yield _section("Time and distance", *drawn, tag("p", key, class_="soft"))
    trains, problems = report["trains"], report["problems"]
    header = (
        "Train",
        "Kind",
        "Steering",
        "Vehicles",
        "Distance",
        "Top speed",
        "Calls made",
        "Left out because",
    )
    yield _folded(f"Trains ({len(trains)})", table(header, (_train_row(t, units) for t in trains)), len(trains) < 30)
    if problems:
        rows = ((p["file"] + (f":{p['line']}" if p["line"] else ""), p["message"]) for p in problems)
        yield _folded(f"Problems in the content ({len(problems)})", table(("File", "Problem"), rows), False)


def _train_row(train: Json, units: Units) -> list[str]:
    stops = train["stops"]
    figures = [
        str(train["vehicles"]),
        units.distance(train["distance_m"]),
        units.speed(train["max_speed_mps"]),
        f"{sum(stop['arrival_s'] is not None for stop in stops)} of {len(stops)}" if stops else "",
    ]
    named = [train["name"], train["kind"], str(train["steering_id"] or "")]
    return [*named, *(figures if train["placed"] else [""] * len(figures)), train["reason"] or ""]
