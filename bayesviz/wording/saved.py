"""What a saved classifier says of itself."""

from bayesviz.analysis.saved import Saved
from bayesviz.text import Translator
from bayesviz.wording.names import recipe_title
from bayesviz.wording.numbers import fraction, number


def saved_sentences(saved: Saved, t: Translator) -> list[str]:
    trained, rule = saved.trained, saved.rule
    model = recipe_title(saved.settings, len(trained.classifier.tables) == len(trained.kinds), t)
    priors = [
        f"{name} {number(prior, 3)}"
        for name, prior in zip(trained.classes, rule.priors.tolist(), strict=True)
    ]
    return [
        t(
            "saved.about",
            model=model,
            rows=int(trained.classifier.counts.sum()),
            table=saved.table,
            features=trained.features,
        ),
        t("saved.priors", priors=priors),
        *([] if rule.costs is None else [t("caption.costs_many")]),
        *([t("caption.reject", reject=f"{rule.reject:.10g}")] if rule.reject else []),
        *(_held_out(saved.held_out, t) if saved.held_out else []),
    ]


def _held_out(counts: tuple[int, ...], t: Translator) -> list[str]:
    correct, rejected, rows = counts
    others = [t("report.undecided", count=rejected, wrong=rows - correct - rejected)] if rejected else []
    return [t("saved.held_out", score=fraction(correct, rows)), *others]
