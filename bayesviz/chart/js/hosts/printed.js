/** Where the printable report starts. Its tables need no script, so this only draws the figures. */

import { mount } from "./mount.js";

/** @param {string} json A list of what draw/figure_card.js shows. */
export function start(json) {
  const cards = JSON.parse(json);
  for (const parentElement of document.querySelectorAll("section")) {
    const card = cards[Number(parentElement.dataset.card)];
    if (card) mount({ data: { kind: "figure", ...card }, parentElement, setTriggerValue() {} });
  }
}
