"""What we change about Streamlit's server."""

import random
import time
from http.client import HTTPConnection

import pytest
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


@pytest.mark.parametrize("base", ["", "course/bayes/"])
def test_any_other_address_leads_to_the_dashboards_own(base):
    def get(path, **headers):
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", f"/{base}{path}", headers={"Accept": "text/html,*/*", **headers})
        response = connection.getresponse()
        connection.close()
        return response.status, response.getheader("Location")

    with Server(STREAMLIT_SERVER_BASE_URL_PATH=base) as server:
        assert get("index.html?lang=ja") == (307, f"/{base}?lang=ja")
        assert get("explore") == get("no/such/page") == (307, f"/{base}")
        assert get("sandbox?sample=20") == (307, f"/{base}?page=sandbox&sample=20")
        # A browser that has Streamlit's bare page from an earlier visit.
        assert get("index.html", **{"If-Modified-Since": "Fri, 01 Jan 2100 00:00:00 GMT"}) == (
            307,
            f"/{base}",
        )
        assert get("") == get("favicon.png") == get("_stcore/health") == (200, None)
