"""A rule that names a part of Streamlit's page would fail in silence if that part were renamed."""

from bayesviz.paths import PACKAGE

SHEETS = "".join(path.read_text("utf-8") for path in PACKAGE.glob("ui/static/streamlit/*.css"))
SELECTORS = r"""(text) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    const outerCommas = (list) =>
        [...list.matchAll(/,/g)].map(({index}) => index).filter((at) => {
            const before = list.slice(0, at);
            return before.split("(").length === before.split(")").length;
        });
    const split = (list) =>
        [-1, ...outerCommas(list)].map((at, i, all) => list.slice(at + 1, all[i + 1]).trim());
    const within = (rule) =>
        rule.selectorText ? split(rule.selectorText) : [...rule.cssRules].flatMap(within);
    return within(sheet).map((selector) => selector.replace(/::[\w-]+/, ""));
}"""


def test_every_selector_matches_something(visit):
    visitor = visit(fresh=True)
    page, unmatched = visitor.page, set(visitor.page.evaluate(SELECTORS, SHEETS))
    assert len(unmatched) > 30

    def look():
        visitor.settle()
        unmatched.difference_update(
            page.evaluate("(all) => all.filter((each) => document.querySelector(each))", list(unmatched))
        )

    look()
    page.get_by_test_id("stMainMenuButton").click()
    look()
    page.keyboard.press("Escape")
    visitor.press("Share")
    page.locator(".st-key-share_panel input").fill("typed, and not entered")
    look()
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Model").fill("no such model")
    look()
    page.set_viewport_size({"width": 390, "height": 844})
    for query in [
        "page=data&view=none",
        "data=breast_cancer&view=pairs",
        "page=subsets",
        "page=evaluate&tab=models",
        "page=evaluate&tab=report",
        "page=lessons",
        "page=lessons&lesson=2&step=3",
    ]:
        visitor.open(f"{page.url.split('?')[0]}?{query}")
        look()
    # These need a slow run, or a server that is down. test_streamlit_internals.py finds their names.
    assert [each for each in unmatched if "stStatusWidget" not in each and "CONNECTED" not in each] == []
