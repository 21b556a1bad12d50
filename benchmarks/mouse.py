"""A mouse that reports on its own clock, as a real one does.

Playwright's waits for the page to acknowledge each move before it sends the next, so a frame rate measured
with it is partly that of the round trip.
"""

import json
import time

from playwright.sync_api import Page
from websockets.sync.client import connect

REPORTS_A_SECOND = 125  # a usual USB mouse
SWEEP_SECONDS = 0.8


def sweep(page: Page, port: int, left: float, right: float, y: float, seconds: float) -> None:
    """Move back and forth with the button held. `port` is Chromium's --remote-debugging-port."""
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]["targetId"]
    with connect(f"ws://127.0.0.1:{port}/devtools/page/{target}", proxy=None, max_queue=None) as line:
        start, reports = time.perf_counter(), round(seconds * REPORTS_A_SECOND)
        for report in range(reports):
            due = report / REPORTS_A_SECOND
            time.sleep(max(0, start + due - time.perf_counter()))
            x = left + (right - left) * abs((due / SWEEP_SECONDS + 1.3) % 2 - 1)
            move = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            line.send(json.dumps({"id": report, "method": "Input.dispatchMouseEvent", "params": move}))
        for _ in range(reports):
            if "error" in (answer := json.loads(line.recv(timeout=30))):
                raise RuntimeError(answer["error"])
