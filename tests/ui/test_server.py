"""What we change about Streamlit's server."""

import random
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import connect

from benchmarks.servers import Server


def test_visitors_who_click_and_leave_at_once_cause_no_traceback():
    click, pauses = BackMsg(rerun_script={}).SerializeToString(), random.Random(0)
    server = Server()
    server.strict = False
    with server:
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        # Only some departures fall just between the click's arrival and a reply.
        for _ in range(80):
            with connect(address, subprotocols=["streamlit"], proxy=None, max_queue=None) as line:
                line.send(click)
                line.recv(timeout=30)
                time.sleep(pauses.uniform(0, 0.05))
                line.send(click)
    assert "Traceback" not in server.output
