"""On the Data page: the boxes for formulas, each with its result or its mistake under it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.core import InputError
from bayesviz.datasets.formulas.examples import examples
from bayesviz.datasets.formulas.syntax import split_definitions
from bayesviz.datasets.options import DATE_ORDERS, NO_FORMULAS, Formulas
from bayesviz.datasets.prepared import ComputedColumn, PreparedTable
from bayesviz.render import markup
from bayesviz.render.numbers import number
from bayesviz.render.theme import shortened
from bayesviz.text import Translator
from bayesviz.ui.state import this_tab
from bayesviz.ui.widgets import folded, label, show, show_warnings, watched

FIRST_VALUES = 5
GRAMMAR = {
    "arithmetic": "a + b,  a - b,  a * b,  a / b,  a ** 2,  log(a),  sqrt(a),  abs(a)",
    "comparison": "year >= 2009,  10 < age <= 20,  site == 'north',  site != 'north',  site in ['a', 'b']",
    "logic": "age > 40 and sex == 'f',  age < 20 or age > 60,  not age > 40",
    "choice": "'high' if mpg > 22 else 'low'",
    "text": "species + '-' + sex,  name[:3],  part(name, '_', 1)",
    "types": "number(part(name, '_', 2)) + 1,  text(year) + text(month)",
    "blank": "blank(dose),  0 if blank(dose) else dose",
    "date": "visit >= '2024-07-01',  visit - birth,  year(visit),  month(visit)",
    "position": "row(),  row(species)",
    "random": "random_row() > 100,  random_row(species) > count(species) / 2",
    "summary": "median(a),  mean(a)",
    "name": "`bill length (mm)`",
}


@dataclass(frozen=True, eq=False)
class FormulaEditor:
    prepared: PreparedTable
    class_column: str | None
    apply: Callable[[Formulas], None]  # it raises InputError if it refuses
    t: Translator
    # Draws the buttons that give a computed column a role.
    offer_roles: Callable[[str], None] = lambda name: None
    cannot_fit: bool = False
    # Reads the file again, with that order of day and month.
    choose_dates: Callable[[str], None] | None = None

    def draw(self) -> None:
        in_use = replace(self.prepared.formulas, count=None) != NO_FORMULAS
        if (section := folded(self.t("formulas.title"), "formulas", in_use)).open:
            with section, st.container(key="formulas"):
                self._boxes()

    def _boxes(self) -> None:
        prepared, t = self.prepared, self.t
        offered = examples(prepared.original, self.class_column, prepared.table.names)
        for by_position in ("last", "fifth", "random") if prepared.count_column else ():
            offered.test_where.pop(by_position, None)  # they would choose rows, and not samples
        definitions = split_definitions(prepared.formulas.compute)
        for at, (text, column) in enumerate(zip(definitions, prepared.computed, strict=True)):
            title = t("formulas.column", name=shortened(column.name))
            self._box(f"compute_{at}", title, text, partial(self._with_definition, at))
            with st.container(horizontal=True, vertical_alignment="center"):
                show(markup.note(self._first_values(column)))
                self.offer_roles(column.name)
            self._warn_about(column.formula)
        add = partial(self._with_definition, len(definitions))
        self._box("compute_new", t("formulas.compute"), "", add, t("formulas.compute_shape"))
        self._examples("compute_new", offered.compute, add)
        conditions = {"keep_where": prepared.keep, "test_where": prepared.test}
        for side, (name, condition) in zip(st.columns(2), conditions.items(), strict=True):
            with side:
                text, change = getattr(prepared.formulas, name) or "", partial(self._with_condition, name)
                self._box(name, t(f"formulas.{name}"), text, change, t(f"formulas.{name}_empty"))
                if text:
                    total = prepared.table.rows if name == "keep_where" else int(prepared.keep.rows.sum())
                    count = int(condition.rows.sum())
                    show(markup.note(t(f"formulas.{name}_count", count=count, total=total)))
                    self._warn_about(text)
                else:
                    self._examples(name, getattr(offered, name), change)
        if self.cannot_fit and prepared.formulas != NO_FORMULAS:
            show(markup.warning(t("formulas.cannot_fit")))
        rows = [(t(f"formulas.kind_{kind}"), markup.tag("code", each)) for kind, each in GRAMMAR.items()]
        grammar = markup.table([t("formulas.for"), t("formulas.write")], rows)
        show(markup.tag("details", markup.tag("summary", t("formulas.help")), grammar))

    def _warn_about(self, formula: str) -> None:
        show_warnings([note for note in self.prepared.notes if note.fields.get("formula") == formula], self.t)

    @property
    def _state(self) -> tuple[object, ...]:
        """A refused formula is forgotten when this changes."""
        return self.prepared.original.name, self.prepared.formulas

    def _with_definition(self, at: int, text: str) -> Formulas:
        definitions = split_definitions(self.prepared.formulas.compute)
        definitions[at : at + 1] = [text] if text else []
        return replace(self.prepared.formulas, compute="; ".join(definitions) or None)

    def _with_condition(self, name: str, text: str) -> Formulas:
        change: dict[str, Any] = {name: text or None}
        return replace(self.prepared.formulas, **change)

    def _submit(self, key: str, change: Callable[[str], Formulas], text: str) -> None:
        """A formula that is refused stays in its box, with the reason, and changes nothing."""
        tab = this_tab()
        tab.renewals[key] += 1
        try:
            self.apply(change(text.strip()))
            tab.choices.pop(f"refused_{key}", None)
        except InputError as problem:
            tab.choices[f"refused_{key}"] = (self._state, text, problem.message)

    def _box(
        self, key: str, title: str, in_force: str, change: Callable[[str], Formulas], hint: str = ""
    ) -> None:
        tab, t = this_tab(), self.t
        state, typed, problem = tab.choices.get(f"refused_{key}", (None, "", None))
        if state != self._state:
            tab.choices.pop(f"refused_{key}", None)
            typed, problem = in_force, None
        submit = partial(self._submit, key, change)
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            # With the text in its key, a box never keeps a refused formula after its warning has gone.
            wiring = watched(f"formula_{key}_{tab.renewals[key]}_{hash(typed)}", typed, submit)
            st.text_input(label(title), typed, placeholder=hint, autocomplete="off", **wiring)
            if in_force:
                remove = partial(submit, "")
                st.button(t("formulas.remove"), key=f"remove_{key}", on_click=remove, type="tertiary")
        if problem:
            kept = [t("formulas.in_force", formula=in_force)] if in_force else []
            parts = re.split("«(.*?)»", t.sentences([t.say(problem), *kept]))
            marked = (markup.tag("mark", part) if at % 2 else part for at, part in enumerate(parts))
            show(markup.tag("p", *marked, class_="bv-warning", role="alert"))
            if self.choose_dates and problem.fields.get("cause", problem).key.endswith("date_order"):
                self._offer_date_orders(self.choose_dates, partial(submit, typed), key)

    def _offer_date_orders(self, choose: Callable[[str], None], retry: Callable[[], None], key: str) -> None:
        def chosen(order: str) -> None:
            choose(order)
            retry()

        with st.container(horizontal=True):
            for order in DATE_ORDERS:
                text = self.t(f"upload.dates_{order}")
                st.button(text, key=f"{key}_{order}", on_click=chosen, args=(order,))

    def _examples(self, key: str, formulas: Mapping[str, str], change: Callable[[str], Formulas]) -> None:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"examples_{key}"):
            for name, text in formulas.items():
                title = self.t(f"formulas.example_{name}")
                st.button(title, key=f"example_{name}", on_click=self._submit, args=(key, change, text))

    def _first_values(self, column: ComputedColumn) -> str:
        t = self.t
        _, table = self.prepared.first_rows(FIRST_VALUES, [column.name])
        cells = table.first_cells(column.name, FIRST_VALUES)
        values = t("formulas.first_values", values=[shortened(cell) or t("formulas.blank") for cell in cells])
        if not column.summaries:
            return values
        functions = set(column.parsed.summaries)
        kind = functions.pop() if len(functions) == 1 else "summaries"
        summaries = t(f"formulas.{kind}", values=[number(each, 6) for each in column.summaries])
        return t.sentences([values, summaries])
