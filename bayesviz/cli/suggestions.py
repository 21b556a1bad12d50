"""Suggested fixes as flags, to be added at the end of the command that was given."""

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.fixes import Fix, suggested_fixes
from bayesviz.cli.arguments import Request
from bayesviz.settings import decode
from bayesviz.text import Translator
from bayesviz.wording.flags import as_flag


def suggested_flags(request: Request, analysis: Analysis, t: Translator) -> str:
    """Empty if no fix was found."""
    fixes = [fix for fix in suggested_fixes(analysis) if None not in fix.change.values()]
    fixes = [fix for fix in fixes if fix.held_out] or fixes  # flags cannot say that they give no score
    return t("cli.or").join(_as_flags(fix, request, analysis) for fix in fixes)


def _as_flags(fix: Fix, request: Request, analysis: Analysis) -> str:
    flags = {name: as_flag(name, value) for name, value in fix.change.items()}
    if kept := fix.change.get("features"):
        # A flag that is given twice counts only the second time, so what was dropped before is named again.
        dropped = [
            *decode(request.parameters)[0].drop,
            *(name for name in analysis.features if name not in kept),
        ]
        comes_back = {*analysis.settings.category, *analysis.settings.indicator}.intersection(dropped)
        flags["features"] = min(
            [as_flag("drop", dropped), *([] if comes_back else [flags["features"]])], key=len
        )
    return " ".join(flags.values())
