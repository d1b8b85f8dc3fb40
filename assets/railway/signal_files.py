"""Writes a railway's sigcfg.dat, its scripts, and the shapes of its signals."""

from pathlib import Path

from assets.railway.layout import Railway, Signal
from assets.railway.signal_shapes import LAMP_IMAGE, SIGNAL_SHAPES, lamp_texture
from assets.railway.signal_types import LAMP_COLOURS, LAMP_TEXTURES, SCRIPTS, signal_types
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.signal_config import (
    FEATURES,
    Flags,
    Named,
    SignalConfig,
    SignalShape,
    SubObject,
    write_signal_config,
)
from runactivity.formats.texture import write_ace

_SCRIPT_FILE = "sigscr.dat"


def fitted_mask(signal: Signal) -> int:
    """A shape's sub-objects are its heads, and then one for each feature that there is."""
    features = [len(signal.heads) + list(FEATURES).index(name) for name in signal.features]
    return sum(1 << index for index in (*range(len(signal.heads)), *features))


def write_signal_files(folder: Path, railway: Railway) -> None:
    masts = {signal.shape: signal for signal in railway.signals}
    built_in = {"types": signal_types()} if railway.signal_types is None else {}
    config = SignalConfig(
        lamp_textures=LAMP_TEXTURES,
        lamp_colours=LAMP_COLOURS,
        shapes=[_listed_shape(signal) for signal in masts.values()],
        script_files=[Named(name=_SCRIPT_FILE)],
    )
    write_signal_config(folder / "sigcfg.dat", config.replace(**built_in))
    with (folder / "sigcfg.dat").open("a", encoding="utf-16-le") as file:
        file.write(railway.signal_types or "")
    scripts = SCRIPTS if railway.signal_scripts is None else railway.signal_scripts
    (folder / _SCRIPT_FILE).write_text(scripts, "utf-8")


def write_signal_shapes(folder: Path, railway: Railway) -> None:
    """Only a route that is to be drawn needs them."""
    for name in {signal.shape for signal in railway.signals} & SIGNAL_SHAPES.keys():
        write_shape(folder / "SHAPES" / f"{name}.s", SIGNAL_SHAPES[name]().shape())
    write_ace(folder / "TEXTURES" / LAMP_IMAGE, lamp_texture())


def _listed_shape(signal: Signal) -> SignalShape:
    heads = [
        SubObject(
            index=index,
            matrix=f"HEAD{index}",
            description=head.type_name,
            kind="SIGNAL_HEAD",
            type_name=head.type_name,
            flags=Flags(first="BACK_FACING") if head.back_facing else None,
        )
        for index, head in enumerate(signal.heads)
    ]
    features = [
        SubObject(index=index, matrix=name, description=name, kind=name, flags=Flags(first="OPTIONAL"))
        for index, name in enumerate(FEATURES, start=len(heads))
    ]
    return SignalShape(file=f"{signal.shape}.s", description=signal.shape, sub_objects=heads + features)
