"""The served page and the exported file in WebKit, Firefox and Chromium, and in browsers that are too old."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from bayesviz.cli import main
from benchmarks.servers import Server
from tests.browser.driving import Visitor, along, drag, missing
from tests.oracles import sepal_scores

SEPALS = "sepal_length,sepal_width"
SCORES = "[...document.querySelectorAll('[data-score] strong')].map((each) => each.textContent)"


def program(name):
    return shutil.which(name) or missing(f"No {name} on PATH. CONTRIBUTING.md says how to get it.")


@contextmanager
def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(program("geckodriver"), env=environment)
    ) as driver:
        yield driver


@contextmanager
def webkit(environment):
    driver_path = program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
    options.add_argument("--automation")
    screen = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display, ExitStack() as stack:
        stack.callback(display.terminate)
        environment = {**environment, "DISPLAY": f":{display.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(driver_path, env=environment)
        yield stack.enter_context(webdriver.WebKitGTK(options, service))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "iris.html"
    assert main(["export", "--features", SEPALS, "-o", str(path)]) == 0
    return path.as_uri()


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_a_dragged_prior_gives_new_scores_served_and_exported(engine, exported, tmp_path, monkeypatch):
    for name in ("SE_OFFLINE", "SE_AVOID_STATS"):
        monkeypatch.setenv(name, "true")
    with engine({**os.environ, "HOME": str(tmp_path)}) as driver, Server() as server:
        driver.set_window_size(1280, 800)

        def wait_for(expression, value):
            WebDriverWait(driver, 60).until(lambda _: driver.execute_script(f"return {expression}") == value)

        for address in [f"{server.url}?features={SEPALS}", exported]:
            driver.get(address)
            wait_for(SCORES, ["120/150", "116/150"])
            boundary = driver.find_element(By.CSS_SELECTOR, ".bv-boundary").get_attribute("d")
            slider = driver.find_element(By.CSS_SELECTOR, "[aria-label='Prior of virginica']")
            hand, width = webdriver.ActionChains(driver), slider.size["width"]
            hand.move_to_element_with_offset(slider, -int(0.15 * width), 0).click_and_hold()
            hand.move_by_offset(int(0.2 * width), 0).move_by_offset(int(0.25 * width), 0).release().perform()
            wait_for("document.querySelector('[aria-label=\"Prior of virginica\"]').value > 0.7", True)
            wait_for(SCORES, sepal_scores(round(float(slider.get_attribute("value")), 3)))
            assert driver.find_element(By.CSS_SELECTOR, ".bv-boundary").get_attribute("d") != boundary
            assert len(driver.find_elements(By.CSS_SELECTOR, ".point")) == 150
            if address != exported:
                wait_for("document.querySelector('.bv-scores').dataset.source", "core")


# What Safari 16.4 lacks, of the things that a script could ask for at the start.
SAFARI_16 = """
    const iterators = Iterator.prototype;
    for (const name of Object.getOwnPropertyNames(iterators)) delete iterators[name];
    delete window.Iterator;
    delete RegExp.prototype.unicodeSets;
    const older = (Native, [pattern, flags]) => new Native(pattern, flags?.replace("v", "?"));
    window.RegExp = new Proxy(RegExp, {construct: older, apply: (Native, _, given) => older(Native, given)});
    delete Promise.withResolvers, delete Promise.try, delete Object.groupBy, delete Map.groupBy;
    delete URL.canParse, delete URL.parse, delete AbortSignal.any, delete window.requestIdleCallback;
    for (const name of ["union", "intersection", "difference", "isSubsetOf"]) delete Set.prototype[name];
    delete Element.prototype.checkVisibility, delete HTMLElement.prototype.showPopover;
"""


@pytest.mark.parametrize("lacking", ["", SAFARI_16], ids=["whole", "like_safari_16"])
def test_the_same_in_chromium(browser, server, exported, lacking):
    visitor = Visitor(browser)
    visitor.context.add_init_script(lacking)
    for address in [exported, f"{server.url}?features={SEPALS}"]:
        visitor.open(address)
        visitor.expect_scores("120/150", "116/150")
        slider = visitor.page.get_by_role("slider", name="virginica")
        drag(visitor.page, along(slider, 0.35), along(slider, 0.8))
        visitor.settle()
        assert float(slider.input_value()) > 0.8
        visitor.expect_scores(*sepal_scores(round(float(slider.input_value()), 3)))
    visitor.choose("Model", "LDA")
    for name in ["Feature subsets", "Evaluate", "Sandbox", "Lessons", "Share"]:
        visitor.click_text(name)
    expect(visitor.page.locator(".bv-qr")).to_be_visible()
    assert not visitor.leave()


def test_an_older_browser_gets_one_sentence(browser, server, exported):
    visitor = Visitor(browser)
    visitor.context.add_init_script("delete window.DecompressionStream")
    for address, words in [
        (server.url, "too old"),
        (f"{server.url}?lang=ja", "古いため"),
        (exported, "too old"),
    ]:
        visitor.page.goto(address)
        expect(visitor.page.locator("body")).to_contain_text(words)
        text = visitor.page.locator("body").inner_text()
        assert "16.4" in text
        assert len(text) < 120
    visitor.context.close()
