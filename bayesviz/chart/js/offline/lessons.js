/** The file's Lessons: their list, or one step's text beside its live picture. */

import { same } from "../arrays.js";
import { html } from "../dom.js";
import { box, button, component, keep, note } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */

/** @type {(lesson: string | number, step?: number, reveal?: number) => {lesson: string | number, step: number, reveal: number}} */
const position = (lesson, step = 1, reveal = 0) => ({ lesson, step, reveal });

/** @param {Session} session Where Next leads in turn, and the present place on that way. */
function routeOf(session) {
  const inner = session.contents.lessons.flatMap(({ name, steps }) =>
    steps.flatMap(({ reveals }, i) =>
      (reveals ? [0, 1] : [0]).map((reveal) => position(name, i + 1, reveal)),
    ),
  );
  const [lesson, { step, reveal }] = [session.lessonAt(), session.settings];
  const here = lesson && position(lesson.name, step, lesson.steps[step - 1].reveals ? reveal : 0);
  return { stops: [position(0), ...inner, position(0)], at: 1 + inner.findIndex((stop) => same(stop, here)) };
}

/** @param {Session} session On every page, since Escape ends a presentation anywhere. */
export function clicker(session) {
  const { page, present } = session.settings;
  const route = page === "lessons" ? routeOf(session) : { stops: [], at: 0 };
  return component("clicker", "clicker", { ...route, presenting: Boolean(present) });
}

/** @param {Session} session */
export function lessonList({ t, contents, settings: { lang } }) {
  const cards = contents.lessons.map(
    (
      {
        name,
        card: {
          [lang]: { title, about, start },
        },
      },
      i,
    ) => {
      const words = keep(`about ${i} ${lang}`, () =>
        html("div", {}, html("h2", {}, title), html("p", { class: "bv-note" }, about)),
      );
      return box(`card ${i}`, "bv-stack", [words, button(`start ${i}`, start, position(name))]);
    },
  );
  return [
    keep(`lessons ${lang}`, () => html("h2", {}, t("lessons.heading"))),
    note(t("lessons.about")),
    box("cards", "st-key-lesson_cards", cards),
  ];
}

/**
 * @param {Session} session
 * @param {import("../records.js").Side} side
 * @param {import("../controls/widgets.js").Child[]} picture
 */
export function lessonStep(session, side, picture) {
  const [{ t }, { stops, at }] = [session, routeOf(session)];
  const next = stops[at + 1];
  const buttons = box("moves", "bv-row", [
    button("previous", t("lessons.back"), stops[at - 1]),
    button("next", t(`lessons.${next.reveal ? "reveal" : next.step > 1 ? "next" : "finish"}`), next, {
      class: "bv-primary",
    }),
    button("list", t("lessons.all"), position(0)),
  ]);
  return box("lesson", "st-key-lesson", [
    box("lesson text", "bv-stack st-key-lesson_text", [
      buttons,
      component("lesson", "words", side.words[session.settings.lang]),
    ]),
    box("lesson picture", "bv-stack", picture),
  ]);
}
