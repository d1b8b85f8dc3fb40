"""`python -m tests.support.key_lists` renews the lists in docs/supported.md from the readers' own declarations."""

import re
import textwrap
from importlib import import_module
from pathlib import Path

from runactivity.formats.declared import Block, Inline, Key, declarations

PAGE = Path(__file__).parents[2] / "docs/supported.md"
_LIST = re.compile(r"(<!-- keys of ([\w. ]+) -->\n).*?(\n\n|\Z)", re.DOTALL)


def keys_of(block, prefix=""):
    for declared in declarations(block):
        if isinstance(declared.source, Key):
            yield from (name for name in re.split("[/|]", prefix + declared.source.path) if name != "*")
        inner = declared.item().kind
        if issubclass(inner, Block):
            yield from keys_of(inner, declared.source.prefix if isinstance(declared.source, Inline) else "")


def renewed(page):
    def listed(match):
        places = (name.rpartition(".") for name in match[2].split())
        blocks = [getattr(import_module(f"runactivity.formats.{module}"), name) for module, _, name in places]
        keys = dict.fromkeys(key for block in blocks for key in keys_of(block))
        return match[1] + textwrap.fill(", ".join(f"`{key}`" for key in keys), 120) + "\n\n"

    return _LIST.sub(listed, page).rstrip() + "\n"


if __name__ == "__main__":
    PAGE.write_text(renewed(PAGE.read_text("utf-8")), "utf-8")
