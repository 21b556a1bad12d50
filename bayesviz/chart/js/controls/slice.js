/** The sliders that move a slice. */

import { html } from "../dom.js";
import { inOwnUnits, say, short } from "../format.js";
import { LevelBox } from "./levels.js";

export class SlicePanel {
  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../types.js").HiddenSlider[]} sliders
   * @param {import("../types.js").Send} send
   * @param {(id: string, value: number) => import("../types.js").Change} follow What else moves with a value.
   */
  constructor(scene, sliders, send, follow) {
    this.values = sliders.map(({ value }) => value);
    this.rows = sliders.map((hidden, index) => {
      const { title, levels } = hidden;
      const moved = () =>
        send({
          slice: sliders.map(({ id }, i) => [id, this.values[i]]),
          ...follow(hidden.id, this.values[index]),
        });
      const [output, attributes] = [html("span"), { "aria-label": title }];
      const chosen = (/** @type {number} */ level) => {
        this.values[index] = level;
        moved();
      };
      const box = levels && new LevelBox(levels, null, attributes, chosen);
      const slider = html("input", {
        type: "range",
        step: "any",
        ...attributes,
        oninput: () => {
          this.values[index] = inOwnUnits(hidden, slider.valueAsNumber);
          output.textContent = short(this.values[index]);
        },
        onchange: moved,
      });
      const name = html("span", { class: "bv-class", title }, title);
      return {
        box,
        slider,
        output,
        element: html("div", { class: "bv-prior" }, name, ...(box ? [box.element] : [slider, output])),
      };
    });
    this.element = html(
      "div",
      { class: "bv-slice" },
      html("h2", {}, say(scene.text, "hidden_values", { count: sliders.length })),
      html("div", { class: "bv-prior-list" }, ...this.rows.map(({ element }) => element)),
    );
  }

  /**
   * @param {import("../types.js").HiddenSlider[]} sliders
   * @param {boolean} outdated True if a newer answer is due.
   */
  show(sliders, outdated) {
    for (const [index, { value, range, log }] of sliders.entries()) {
      const { box, slider, output } = this.rows[index];
      if (slider.matches(":active")) continue;
      if (!outdated) this.values[index] = value;
      const place = log ? Math.log(this.values[index]) : this.values[index];
      box?.show(place);
      Object.assign(slider, { min: range[0], max: range[1], value: place });
      output.textContent = short(this.values[index]);
    }
  }
}
