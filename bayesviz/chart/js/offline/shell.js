/** What surrounds every page of an exported file: the heading, the navigation, the sidebar and notices. */

import { assign, html } from "../dom.js";
import { callToCopy } from "./call.js";
import { explore, notInFile } from "./explore.js";
import { sandbox, sandboxSidebar } from "./sandbox.js";
import { share } from "./share.js";
import { tableSidebar } from "./sidebar.js";
import { subsets } from "./subsets.js";
import { box, button, component, keep, menu, opener, page, segments, warning } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session The list of lessons, or the open step's text. */
function course(session) {
  const [{ contents, words, settings }, side] = [session, session.openStep()];
  const lessons = contents.lessons.map(({ outline }) => outline[settings.lang]);
  return component("course", "course", { lessons, text: words.text, step: side?.words[settings.lang] });
}

/**
 * The page's own part, or the picture of a lesson's step.
 * @param {Session} session
 * @param {boolean} inLesson
 * @returns {import("./explore.js").Page}
 */
function body(session, inLesson) {
  const { shows, t, contents, settings, words } = session;
  if (shows === "disease")
    return { parts: [component("disease", `disease ${settings.lang}`, words.disease)] };
  if (!contents.pages.includes(shows)) {
    const way = !inLesson && button("to explore", t("nav.explore"), { page: null });
    return notInFile(session, t("export.no_page", { page: t(`nav.${shows}`) }), way);
  }
  if (shows === "lessons") return { parts: [course(session)] };
  if (shows === "subsets") return subsets(session);
  return shows === "sandbox" ? sandbox(session) : explore(session);
}

/**
 * @param {Session} session
 * @param {string | undefined} sidebarTitle
 * @param {boolean} hasAddress
 */
function navigation(session, sidebarTitle, hasAddress) {
  const { t, settings, contents } = session;
  const quiet = { class: "bv-quiet" };
  if (settings.present)
    return [
      button(
        "leave",
        "✕",
        { present: null },
        { ...quiet, "aria-label": t("nav.leave"), title: t("nav.leave") },
      ),
    ];
  const languages = Object.entries(contents.words).filter(([lang]) => lang !== settings.lang);
  const whole = !contents.cell;
  return [
    sidebarTitle ? opener("open sidebar", "sidebar", sidebarTitle) : null,
    whole &&
      !settings.lock.includes("pages") &&
      segments(
        "pages",
        t("nav.label"),
        contents.pages.map((name) => [name, t(`nav.${name}`)]),
        settings.page,
        (name) => ({ page: name }),
      ),
    (!hasAddress && callToCopy(session)) || box("stretch", "bv-stretch", []),
    ...languages.map(([lang, { text }]) =>
      button("language", text["nav.language"], { lang }, { ...quiet, lang }),
    ),
    whole && button("present", t("nav.present"), { present: 1 }, quiet),
    whole && menu("share", t("nav.share"), () => share(session)),
  ];
}

/**
 * @param {Session} session
 * @param {boolean} hasAddress Whether the settings are kept there.
 */
export function wholePage(session, hasAddress) {
  const side = session.openStep();
  const { parts, result } = body(session, Boolean(side));
  const { t, settings, contents, problems } = session;
  const [{ title }, text] = [contents, session.question];
  const choices =
    settings.page === "lessons"
      ? []
      : (settings.page === "sandbox" ? sandboxSidebar : tableSidebar)(session).filter(Boolean);
  const sidebarTitle = choices.length ? t("nav.settings") : undefined;
  const brand = box("brand", "bv-row", [
    keep("name", () => html("strong", { class: "bv-brand" }, "bayesviz")),
    opener("shut sidebar", "sidebar", t("export.close")),
  ]);
  const heading = keep(`heading ${text}`, () =>
    html("header", {}, title && html("h1", {}, title), text && html("p", { class: "bv-heading-text" }, text)),
  );
  const notices = problems.map(({ code, fields }) =>
    warning(t("nav.ignored", { problem: t(`error.${code}`, fields) })),
  );
  const main = [
    box("navigation", "bv-row st-key-navigation", navigation(session, sidebarTitle, hasAddress), "nav"),
    // A lesson has its own title.
    Boolean(text || (title && !side)) && heading,
    ...notices,
    ...(side
      ? [box("lesson", "st-key-lesson", [course(session), box("lesson picture", "bv-stack", parts)])]
      : parts),
  ];
  const sidebar =
    choices.length > 0 &&
    assign(box("sidebar", "bv-sidebar", [brand, ...choices], "aside"), {
      "data-open": page.isOpen("sidebar"),
    });
  return { columns: [sidebar, assign(box("main", "bv-main", main, "main"), { tabindex: -1 })], result };
}
