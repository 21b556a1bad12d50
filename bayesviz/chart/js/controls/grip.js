/**
 * Follow the mouse along a pressed slider, in place of the browser.
 *
 * A browser lays the slider out for every report of the mouse, and a frame may have many. The press, the
 * release, fingers and keys are still the browser's.
 */

/** The handle's width in ems, as in board.css. */
const thumb = () => (matchMedia("(pointer: coarse)").matches ? 1.5 : 1.15);

/**
 * @param {HTMLInputElement} slider
 * @param {(position: number) => void} moved Must draw the handle at that position.
 * @param {AbortSignal} signal The release.
 */
export function grip(slider, moved, signal) {
  const [min, max] = [Number(slider.min), Number(slider.max)];
  const handle = thumb() * Number.parseFloat(getComputedStyle(slider).fontSize);
  let box = slider.getBoundingClientRect();
  // A scrollbar may come or go beside it. Measuring on each move would force a layout after all.
  const resizes = new ResizeObserver(() => {
    box = slider.getBoundingClientRect();
  });
  resizes.observe(slider);
  signal.addEventListener("abort", () => resizes.disconnect());
  const follow = (/** @type {MouseEvent} */ move) => {
    if (!move.buttons || !slider.isConnected) return;
    // Streamlit listens to every move on the page, and has no use for these.
    move.stopPropagation();
    if (move.type === "pointermove") return;
    move.preventDefault();
    const share = (move.clientX - box.left - handle / 2) / (box.width - handle);
    moved(min + (max - min) * Math.min(1, Math.max(0, share)));
  };
  window.addEventListener("pointermove", follow, { capture: true, signal });
  window.addEventListener("mousemove", follow, { capture: true, signal });
}
