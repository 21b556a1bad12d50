"""What goes wrong in a real room."""

import select
import socket
import socketserver
import sys
import threading
from contextlib import suppress
from dataclasses import fields
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect

from bayesviz.settings import Settings
from bayesviz.ui.server import scripts_folder
from benchmarks.servers import ROOT, Server
from tests.browser.driving import Visitor, along, drag

SEPALS = "features=sepal_length,sepal_width"


def set_prior(page, value):
    page.get_by_label("Exact prior of virginica").fill(value)
    page.keyboard.press("Enter")


def test_an_open_page_outlives_a_restart_of_the_server(visit):
    server = Server()
    with server:
        visitor = visit(at=server)
        for name in ["petal length", "petal width"]:
            visitor.click_text(name)
    page = visitor.page
    set_prior(page, "0.8")
    expect(page.locator("[data-score=training]")).to_contain_text("101/150")
    with server:
        expect(page.locator(".bv-scores")).to_have_attribute("data-source", "core", timeout=60_000)
        visitor.settle()
        assert visitor.address == {"features": "sepal_length,sepal_width", "priors": "0.1,0.1,0.8"}
        expect(page.locator("[data-score=training]")).to_contain_text("101/150")
        visitor.press("From data")
        visitor.click_text("petal length")
        visitor.expect_scores("142/150", "142/150")


def test_while_the_server_is_down_the_page_says_so_in_its_language_and_is_not_covered(visit):
    with Server() as server:
        page = visit("lang=ja", at=server).page
    page.evaluate("""() => new MutationObserver((changes) => {
        const added = changes.flatMap(({addedNodes}) => [...addedNodes]);
        window.hadDialog ||= added.some((node) => node.textContent.includes("Connection error"));
    }).observe(document.body, {childList: true})""")
    page.wait_for_function("window.hadDialog", timeout=90_000)
    expect(page.get_by_text("Connection error")).to_have_count(0)
    said = page.get_by_test_id("stApp").evaluate("(app) => getComputedStyle(app, '::after').content")
    assert "サーバーが応答しません" in said


def test_in_a_frame_on_another_site_the_data_page_says_how_to_bring_a_table(visit, server, tmp_path):
    page = visit("page=data", fresh=True).page
    expect(page.get_by_text("inside another site").first).to_be_hidden()
    frame = f'<iframe src="{server.url}?page=data" width="1200" height="700"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with Server(sys.executable, "-m", "http.server", "{port}", "--bind", "127.0.0.1", cwd=tmp_path) as site:
        page.goto(site.url)
        expect(page.frame_locator("iframe").get_by_text("inside another site").first).to_be_visible()


def test_a_click_on_a_stalled_server_is_answered_when_it_resumes(visit, server):
    visitor, process = visit(SEPALS), psutil.Process(server.process.pid)
    process.suspend()
    try:
        visitor.page.get_by_text("petal length", exact=True).click()
    finally:
        threading.Timer(1.5, process.resume).start()
    visitor.settle()
    # Read once, with no retry: the other tests trust `settle` to outlast a slow server.
    assert visitor.page.locator("[data-score] strong").all_inner_texts() == ["142/150", "142/150"]


def test_back_forward_and_reload(visit):
    visitor = visit(SEPALS)
    page = visitor.page
    set_prior(page, "0.8")
    visitor.settle()
    visitor.choose("Data", "Wine")
    visitor.click_text("Sandbox")
    page.go_back()
    visitor.expect_scores("177/178", "177/178")
    page.go_back()
    expect(page.get_by_label("Exact prior of virginica")).to_have_value("0.800")
    page.go_back()
    visitor.expect_scores("120/150", "116/150")
    expect(page.get_by_role("checkbox", name="petal length")).not_to_be_checked()
    page.go_forward()
    expect(page.locator("[data-score=training]")).to_contain_text("101/150")
    page.reload()
    expect(page.locator("[data-score=training]")).to_contain_text("101/150")


def test_two_tabs_keep_their_own_settings(visit, server):
    first = visit(SEPALS)
    second = first.context.new_page()
    second.goto(f"{server.url}?{SEPALS}")
    set_prior(second, "0.8")
    expect(second.locator("[data-source=core] [data-score=training]")).to_contain_text("101/150")
    first.click_text("petal length")
    first.expect_scores("142/150", "142/150")
    expect(second.locator("[data-score=training]")).to_contain_text("101/150")
    second.close()


def test_changing_the_table_during_a_drag_leaves_the_new_one_untouched(visit):
    visitor = visit("data=wine")
    visitor.choose("Data", "Iris")
    page, slider = visitor.page, visitor.page.get_by_role("slider", name="virginica")
    drag(page, along(slider, 0.35), along(slider, 0.9), release=False)
    page.go_back()
    visitor.expect_scores("177/178", "177/178")
    page.mouse.move(1100, 300)
    page.mouse.up()
    page.wait_for_timeout(400)
    visitor.settle()
    assert visitor.address == {"data": "wine"}
    expect(page.get_by_label("Exact prior of cultivar_3")).to_have_value("0.270")


def test_very_fast_clicking_ends_where_the_clicks_say(visit):
    visitor = visit("priors=1,2,3")
    page = visitor.page
    places = {
        name: along(page.get_by_text(name, exact=True), 0.5)
        for name in ["sepal width", "petal length", "petal width", "Equal"]
    }
    for name in ["petal length", "sepal width", "Equal", "petal width", "sepal width"] * 3:
        page.mouse.click(*places[name])
    visitor.settle()
    assert [box.is_checked() for box in page.locator(".st-key-features input").all()] == [
        True,
        True,
        False,
        False,
    ]
    visitor.expect_scores("120/150", "116/150")
    assert page.locator(".bv-wrong").get_attribute("d").count("M") == 30
    expect(page.locator(".xtitle")).to_contain_text("sepal")


@pytest.mark.parametrize("nonsense", ["<img src=x>", "-1e999,nan"])
def test_nonsense_in_every_parameter_gives_notices_and_the_defaults(visit, nonsense):
    names = [field.name for field in fields(Settings)]
    visitor = visit(urlencode(dict.fromkeys(names, nonsense)))
    visitor.expect_scores("147/150", "146/150")
    # Each column that `log`, `category` or `indicator` names has a notice of its own.
    expect(visitor.page.locator(".st-key-notices p")).to_have_count(len(names) + 3 * nonsense.count(","))
    assert visitor.address == {}


@pytest.fixture
def proxy():
    """Relays to a port on loopback, and like a real proxy passes on only what is under /course/."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", relay.target)) as inner:
                other = {inner: self.request, self.request: inner}
                while chunk := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    if chunk.startswith(b"GET /") and not chunk.startswith(b"GET /course/"):
                        return
                    other[ready].sendall(chunk)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever).start()
        yield relay
        relay.shutdown()


def test_under_a_base_path_behind_a_proxy(browser, proxy):
    with Server(*Server.BAYESVIZ, STREAMLIT_SERVER_BASE_URL_PATH="course/bayes") as server:
        proxy.target, port = server.port, proxy.server_address[1]
        visitor, address = Visitor(browser), f"http://127.0.0.1:{port}/course/bayes/"
        visitor.open(f"{address}?{SEPALS}")
        set_prior(visitor.page, "0.8")
        expect(visitor.page.locator("[data-source=core] [data-score=training]")).to_contain_text("101/150")
        visitor.page.get_by_role("button", name="Share").click()
        expect(visitor.page.locator(".st-key-share_panel code")).to_contain_text(
            f"{address}?{SEPALS}&priors="
        )
        assert all(url.startswith(address) for url in visitor.requests if url.startswith("http"))
        assert not visitor.leave()


def test_a_component_outlives_the_clean_up_of_an_overtaken_update(visit):
    remaining = visit().page.evaluate(
        """async (folder) => {
            const { mount } = (await import(`/${folder}/hosts/mount.js`)).bundled["hosts/mount.js"];
            const parentElement = document.body.appendChild(document.createElement("div"));
            const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
            const data = { kind: "explore" };
            const [first, second] = [1, 2].map(() => mount({ data, parentElement }));
            first();
            await pause();
            const staying = parentElement.children.length;
            parentElement.remove();
            second();
            await pause();
            return [staying, parentElement.children.length];
        }""",
        scripts_folder(),
    )
    assert remaining == [1, 0]


def test_a_class_with_two_underscores_can_be_left_out(visit, tmp_path):
    path = tmp_path / "flowers.csv"
    path.write_text((ROOT / "data" / "iris.csv").read_text().replace("setosa", "s___setosa"))
    with Server(*Server.BAYESVIZ, path) as server:
        page = visit("page=evaluate&omit=s___setosa", at=server).page
        expect(page.get_by_label("Exact prior of virginica")).to_have_value("0.500")
