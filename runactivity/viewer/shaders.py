"""Loads the GLSL in assets/shaders."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import panda3d.core as p3d

_loaded: dict[str, Any] = {}


@cache
def shader(vertex: str, fragment: str, *defines: str) -> Any:
    header = "#version 330 core\n" + "".join(f"#define {name}\n" for name in defines)
    program = p3d.Shader.make(
        p3d.Shader.SL_GLSL, header + _source(f"{vertex}.vert"), header + _source(f"{fragment}.frag")
    )
    _loaded[" ".join((vertex, fragment, *defines))] = program
    return program


def check_shaders() -> None:
    """Panda3D only logs a shader that fails to compile, and then draws nothing with it."""
    if failed := [name for name, program in list(_loaded.items()) if program.get_error_flag()]:
        raise RuntimeError(f"The graphics driver rejected the shader '{failed[0]}'")


def _source(name: str) -> str:
    text = files("assets").joinpath("shaders", name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda match: _source(match[1]), text)
