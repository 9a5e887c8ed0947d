"""Answers the tool's requests, one line of JSON each, on descriptor 3."""

from __future__ import annotations

import faulthandler
import json
import os
import resource
import traceback
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
CHANNEL = 3


def send(line: str) -> None:
    data = line.encode() + b"\n"
    while data:
        data = data[os.write(CHANNEL, data) :]


def describe(error: BaseException) -> dict[str, Any]:
    """Gives the error, and the frames of its traceback that are not ours."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((str(HERE), "<frozen "))
    ]
    *place, what = traceback.format_exception_only(type(error), error)
    text = "".join(traceback.format_list(frames) + place)
    if type(error).__name__ == "UnfitError":
        what = str(error)
    return {"error": clean(what.strip()[:2000]), "traceback": clean(text)}


def clean(text: str) -> str:
    return text.encode(errors="replace").decode()


def serve() -> None:
    os.set_inheritable(CHANNEL, False)
    # A hang is ended by SIGABRT, which must leave a traceback and no core file.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(os.open(HERE / "fault.txt", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
    try:
        import numpy as np
        from opgauge_outputs import OutputTask
        from opgauge_task import InputTask
    except ImportError as error:
        send(json.dumps(describe(error)))
        return
    send("{}")
    with open(CHANNEL, closefd=False) as requests:
        for line in requests:
            try:
                request = json.loads(line)
                task = InputTask if request["task"] == "inputs" else OutputTask
                # Special values are part of the test, so NumPy need not warn of them.
                with np.errstate(all="ignore"):
                    reply = task(request, send).run()
            except BaseException as error:  # A function may also call sys.exit().
                reply = describe(error)
            send(json.dumps(reply))


if __name__ == "__main__":
    serve()
