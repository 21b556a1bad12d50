"""Walk the lessons as a presenter does."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from scipy.stats import norm

from bayesviz.cli import main
from bayesviz.lessons.course import Course
from bayesviz.text import LANGUAGES, Translator
from benchmarks.servers import Server
from tests.browser.driving import PHONE
from tests.lessons.test_files import CELLAR, cellar_scores
from tests.oracles import IRIS_X, IRIS_Y

LINES_OF_EACH_MATCH = """(paragraph, pattern) => {
    const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT), tops = [];
    while (walker.nextNode()) {
        for (let at = 0; at < walker.currentNode.length; at++) {
            const range = new Range();
            range.setStart(walker.currentNode, at), range.setEnd(walker.currentNode, at + 1);
            tops.push(range.getBoundingClientRect().top);
        }
    }
    return [...paragraph.textContent.matchAll(new RegExp(pattern, "g"))].map(
        ({index, 0: term}) => 1 + Number(tops[index + term.length - 1] - tops[index] > 10));
}"""


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_step_of_every_lesson(visit, language):
    t = Translator(language)
    visitor = visit(f"page=lessons&lang={language}")
    page = visitor.page
    visitor.press(t("lessons.start", number=1))
    for lesson in Course().lessons:
        for step in lesson.steps:
            for revealed in (0, 1):
                expect(page.locator(".bv-lesson h2")).to_have_text(step.texts["title"][language])
                expect(page.locator(".bv-answer")).to_have_count(revealed)
                visitor.settle(looks=1)
                expect(page.locator(".bv-lesson")).to_be_in_viewport(ratio=1)
                expect(page.locator(".bv-panel, .bv-fork, .bv-ranking").first).to_be_visible()
                assert not page.locator("[data-testid=stException], .st-key-notices p").count()
                page.keyboard.press("PageDown" if revealed else "ArrowRight")
    expect(page.get_by_role("heading", name=t("lessons.heading"))).to_be_visible()


def test_the_rare_disease_gives_the_published_posterior_and_follows_edits(visit):
    visitor = visit("page=lessons&lesson=2&step=3&reveal=1")
    expect(visitor.page.locator(".bv-result")).to_have_text("P(ill | symptom) = 0.00179695")
    box = visitor.page.get_by_role("textbox", name="healthy, symptom")
    box.fill("0")
    box.press("Enter")
    expect(visitor.page.locator(".bv-result")).to_have_text("P(ill | symptom) = 1")
    box = visitor.page.get_by_role("textbox", name="ill, symptom")
    box.fill("0")
    box.press("Enter")
    expect(visitor.page.get_by_role("alert")).to_contain_text("nobody has the symptom")


def test_quick_presses_all_count_and_a_slider_keeps_its_arrows_unless_it_was_clicked(visit):
    visitor = visit("page=lessons&lesson=2")
    for _ in range(6):
        visitor.page.keyboard.press("ArrowRight", delay=25)
    visitor.settle()
    assert (visitor.address["prevalence"], visitor.address.get("records")) == ("1e-05", None)
    for _ in range(2):
        visitor.page.keyboard.press("ArrowRight")
    visitor.settle()
    for key in ["ArrowLeft"] * 3 + ["ArrowRight"] * 10 + ["PageUp"]:
        visitor.page.keyboard.press(key)
    visitor.settle()
    assert (visitor.address["step"], visitor.address.get("reveal")) == ("4", None)
    visitor.page.get_by_role("slider", name="virginica").press("ArrowRight")
    visitor.settle()
    assert (visitor.address["step"], visitor.address["priors"]) == ("4", "0.49,0.51")
    visitor.page.get_by_role("slider", name="virginica").click()
    visitor.page.keyboard.press("ArrowRight")
    visitor.settle()
    assert (visitor.address["reveal"], visitor.address["priors"]) == ("1", "1,4")


def test_the_arrows_work_again_once_a_count_is_entered(visit):
    visitor = visit("page=lessons&lesson=2&step=3&reveal=1")
    box = visitor.page.get_by_label("healthy, symptom")
    box.fill("20")
    box.press("ArrowLeft")
    visitor.enter(box, "25")
    assert visitor.address["reveal"] == "1"
    visitor.page.keyboard.press("ArrowLeft")
    visitor.settle()
    assert (visitor.address.get("reveal"), visitor.address["records"]) == (None, "90,10,25,950")


def test_the_first_screen_leads_to_a_first_lesson_that_shows_only_what_it_has_taught(visit):
    visitor = visit()
    expect(visitor.page.get_by_text("Which species is this iris?")).to_be_in_viewport(ratio=1)
    visitor.press("Start lesson 1")
    first_steps = {"prior": 2, "likelihood": 3, "posterior": 4}
    never = ["qda", "held out", "training", "mahalanobis", "log-odds", "log likelihood", "wrong"]
    for step in range(1, 6):
        for _ in ("question", "answer"):
            words = visitor.page.locator(".bv-board").inner_text().lower()
            later = [word for word, first in first_steps.items() if first > step]
            assert [word for word in never + later if word in words] == [], step
            visitor.page.keyboard.press("PageDown")
            visitor.settle()
        assert all(word in words for word, first in first_steps.items() if first == step), step


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_line_breaks_inside_a_term(visit, language):
    for query, term in [("lesson=4&step=5", r"[−+] [\d.]+ (x[₁₂]²?)+"), ("lesson=1", r"P\([^)]*\)")]:
        page = visit(f"page=lessons&{query}&reveal=1&lang={language}").page
        answer = page.locator(".bv-answer")
        for width in range(190, 330, 9):
            answer.evaluate("(answer, width) => answer.style.width = `${width}px`", width)
            lines = answer.evaluate(LINES_OF_EACH_MATCH, term)
            assert len(lines) > 3
            assert set(lines) == {1}


def test_a_teachers_lesson_on_their_own_table_tells_a_wrong_answer_from_a_right_one(visit):
    before, after = cellar_scores()
    with Server(*Server.BAYESVIZ, "--lessons", CELLAR) as server:
        visitor = visit("page=lessons", at=server)
        page = visitor.page
        box, verdict = page.get_by_label("Your answer"), page.locator(".bv-verdict")
        visitor.press("Start “cellar”")
        expect(page.locator(".bv-lesson math mfrac")).to_be_visible()
        for typed, said in [(before + 1, "Not quite"), (f"{before}/24", "That is right")]:
            visitor.enter(box, str(typed))
            expect(verdict).to_contain_text(said)
        page.keyboard.press("ArrowRight")
        expect(page.locator(".bv-answer")).to_have_text(f"It was {before}. Now it is {after}.")
        expect(page.locator("[data-score=held_out] strong")).to_have_text(f"{after}/24")
        expect(verdict).to_contain_text("That is right")
        visitor.press("Next")
        expect(box).to_have_value("")
        expect(page.locator(".bv-scores")).to_contain_text("Threshold: 0.0093403")
        for typed, said in [("75", "Not quite"), ("75,2", "right"), ("0.752", "right"), ("75.185%", "right")]:
            box.fill(typed)
            visitor.press("Check")
            expect(verdict).to_contain_text(said)
        assert not visitor.report()
        page.goto("about:blank")


EXERCISES = r"""format = 1
[[step]]
settings = "prevalence=0.0001"
ask = "{chance}"
[[step]]
settings = "omit=setosa&features=petal_length&conceal=model"
ask = "{threshold:.2f}"
[[step]]
text = '$$\begin{pmatrix} 1 \\ 2 \\ 3 \end{pmatrix}$$'
"""


@pytest.mark.parametrize("host", ["served", "exported"])
def test_exercises_and_formulas_on_both_hosts(visit, offline, tmp_path, host):
    (path := tmp_path / "mine.toml").write_text(EXERCISES)
    with ExitStack() as stack:
        if host == "served":
            server = stack.enter_context(Server(*Server.BAYESVIZ, "--lessons", path))
            visitor = visit("page=lessons&lesson=mine", at=server)
        else:
            assert main(["export", "--lessons", str(path), "-o", str(tmp_path / "mine.html")]) == 0
            (visitor := offline).open(f"{(tmp_path / 'mine.html').as_uri()}?page=lessons&lesson=mine")
        page, box = visitor.page, visitor.page.get_by_label("Your answer")
        for typed, said in [("18%", "Not quite"), ("0.18%", "right"), ("18", "Not quite"), ("0.18", "right")]:
            visitor.enter(box, typed)
            expect(page.locator(".bv-verdict")).to_contain_text(said)
            expect(box).to_have_value(typed)
        visitor.press("Show the answer")
        expect(page.locator(".bv-lesson")).to_contain_text("The answer is 0.18%.")

        visitor.press("Next")
        threshold = page.locator(".bv-panel ~ *, .bv-overlay").get_by_text("4.89", exact=True)
        expect(threshold).to_be_hidden()
        visitor.press("Show the answer")
        expect(threshold).to_be_visible()

        visitor.press("Next")
        page.evaluate("document.fonts.ready")
        bracket, matrix = (page.locator(f".bv-lesson {tag}").first.bounding_box() for tag in ("mo", "mtable"))
        assert bracket["height"] > 0.8 * matrix["height"]
        assert not visitor.report()
        page.goto("about:blank")


def test_a_wide_formula_shrinks_to_fit_a_presentation(visit, tmp_path):
    density = (
        r"\frac{1}{(2\pi)^{d/2} |\Sigma|^{1/2}} \exp\left(-\frac12 (x-\mu)^\top \Sigma^{-1} (x-\mu)\right)"
    )
    (path := tmp_path / "mine.toml").write_text(f"format = 1\n[[step]]\ntext = '$$p(x) = {density}$$'")
    with Server(*Server.BAYESVIZ, "--lessons", path) as server:
        page = visit("page=lessons&lesson=mine&present=1", at=server).page
        page.wait_for_function(
            "document.fonts.status === 'loaded' && "
            "[...document.querySelectorAll('.bv-displayed')].some((e) => e.scrollWidth <= e.clientWidth)"
        )
        page.goto("about:blank")


def test_a_step_shows_only_what_it_uses_and_the_numbers_that_it_argues_from(visit):
    petals = IRIS_X[IRIS_Y == 1, 2]
    board = visit("page=lessons&lesson=3&step=1&reveal=1").page.locator(".bv-screen")
    assert not re.search("QDA|Held out|Training|Why this class", board.inner_text())
    expect(board).to_contain_text(f"mean {petals.mean():.2f} standard deviation {petals.std():.2f}")
    sepals = IRIS_X[IRIS_Y == 2, 0]
    board = visit("page=lessons&lesson=1&step=4&reveal=1").page.locator(".bv-screen")
    expect(board).to_contain_text(f"{norm.pdf(6.5, sepals.mean(), sepals.std()):.4f} × 0.25")
    visitor = visit("page=lessons&lesson=7&step=2&reveal=1")
    expect(visitor.page.locator(".bv-ranking tbody tr")).to_have_count(5)
    visitor.click_text("The whole search")
    expect(visitor.page.locator(".bv-ranking tbody tr")).to_have_count(15)


@pytest.mark.parametrize("device", [{}, PHONE])
def test_a_presented_lesson_leaves_a_margin_for_the_way_out(visit, device):
    page = visit("page=lessons&lesson=5&present=1", **device).page
    leave = page.locator(".st-key-leave").bounding_box()
    lesson = page.locator(".st-key-lesson").bounding_box()
    assert lesson["x"] + lesson["width"] <= leave["x"] + 1
