/** The way through the lessons: their list, a step's buttons, and the keys of a presenter's clicker. */

import { lessonNamed, same } from "../arrays.js";
import { html, note } from "../dom.js";
import { LessonText } from "./lesson.js";

/** @typedef {import("../records.js").LessonOutline} Outline */
/** @typedef {import("../types.js").Settings} Settings */

/** @type {Record<string, number>} */
const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const TYPED_IN =
  "[data-editing], input:not(.bv *, [type=range], [type=checkbox]), textarea, select, [role=listbox], [role=menu]";
const SLID = "[type=range], [role=slider], [role=radiogroup], .bv-scroll";

/** @type {Outline[]} The last that were shown. A key may be pressed while one page replaces another. */
let known = [];

/** @param {string | number} lesson */
const position = (lesson, step = 1, reveal = 0) => ({ lesson, step, reveal });

/**
 * Where a move leads. The way runs from the list, through every question and its answer, and back to the list.
 * The built-in lessons follow each other, and a teacher's own stands alone.
 * @param {Settings} settings
 * @param {number} move 1 or -1.
 */
function neighbour({ lesson, step, reveal }, move) {
  const open = lessonNamed(known, lesson);
  const first = open ?? known[0];
  const onTheWay =
    typeof first?.name === "string" ? [first] : known.filter(({ name }) => typeof name === "number");
  const inner = onTheWay.flatMap(({ name, reveals }) =>
    reveals.flatMap((hasAnswer, i) => (hasAnswer ? [0, 1] : [0]).map((side) => position(name, i + 1, side))),
  );
  const here = open && position(open.name, step, open.reveals[step - 1] ? reveal : 0);
  return [position(0), ...inner, position(0)][1 + inner.findIndex((stop) => same(stop, here)) + move];
}

/**
 * @param {import("./widgets.js").Widgets} widgets
 * @param {import("../records.js").CourseRecord} course
 * @param {Settings} settings
 */
export function course({ box, button, keep }, { lessons, text, step }, settings) {
  known = lessons;
  if (!step) {
    const cards = lessons.map(({ name, title, about, start }, i) => {
      const words = () => html("div", {}, html("h2", {}, title), note(about));
      return box(`card ${i}`, "bv-stack", [
        keep(`about ${i} ${title}`, words),
        button(`start ${i}`, start, position(name)),
      ]);
    });
    const heading = keep(text["lessons.heading"], () => html("h2", {}, text["lessons.heading"]));
    return [
      heading,
      keep(text["lessons.about"], () => note(text["lessons.about"])),
      box("cards", "bv-lesson-cards", cards),
    ];
  }
  const [next, words] = [neighbour(settings, 1), keep("words", () => new LessonText())];
  const onward = next.reveal ? "reveal" : next.step > 1 ? "next" : "finish";
  words.show(step, settings);
  // The buttons come first, so that they stay under the pointer however long the text is.
  const buttons = box("moves", "bv-row", [
    button("previous", text["lessons.back"], neighbour(settings, -1) ?? {}),
    Boolean(next.lesson) && button("next", text[`lessons.${onward}`], next, { class: "bv-primary" }),
    button("list", text["lessons.all"], position(0)),
  ]);
  return [buttons, words.element];
}

/**
 * Arrow keys and a clicker move through a lesson, and Escape ends a presentation on any page.
 * @param {() => Settings | undefined} wanted With the moves that are not yet answered.
 * @param {import("../types.js").Send} send
 */
export function listenToClicker(wanted, send) {
  // A control that was only clicked or dragged leaves the arrows to the lesson. One reached by Tab keeps them.
  let keepers = `${TYPED_IN}, ${SLID}`;
  const pointed = () => {
    keepers = TYPED_IN;
  };
  const pressed = (/** @type {KeyboardEvent} */ event) => {
    const [{ key, target }, settings] = [event, wanted()];
    if (key === "Tab") keepers = `${TYPED_IN}, ${SLID}`;
    if (key === "Escape" && settings?.present) send({ present: null });
    if (!(key in MOVES) || settings?.page !== "lessons" || event.altKey || event.ctrlKey || event.metaKey)
      return;
    // A clicker sends Page Down, which must go on working after a slider has been touched.
    if (key.startsWith("Arrow") && target instanceof Element && target.closest(keepers)) return;
    event.preventDefault();
    event.stopPropagation();
    const next = neighbour(settings, MOVES[key]);
    if (next) send(next);
    for (let box = document.querySelector(".bv-lesson"); box; box = box.parentElement) box.scrollTop = 0;
  };
  document.addEventListener("pointerdown", pointed, { capture: true });
  document.addEventListener("keydown", pressed, { capture: true });
}
