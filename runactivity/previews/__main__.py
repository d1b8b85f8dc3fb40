"""Answers each line of JSON on standard input, [name, arguments], with one line: [answer, what went wrong]."""

import json
import sys
from collections.abc import Callable
from typing import Any

from runactivity.failures import sentence_for
from runactivity.previews.pictures import consist_picture, route_picture
from runactivity.previews.survey import survey

PREVIEWS: dict[str, Callable[..., Any]] = {"survey": survey, "consist": consist_picture, "route": route_picture}

for line in sys.stdin:
    name, arguments = json.loads(line)
    try:
        reply = PREVIEWS[name](**arguments), ""
    except Exception as error:
        reply = None, sentence_for(error)
    print(json.dumps(reply), flush=True)
