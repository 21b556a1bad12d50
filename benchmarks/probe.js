/**
 * Runs in the page before anything else, and notes each frame that shows a new picture.
 *
 * The picture is read once a frame has been rendered. Its time is the start of the frame after, by when it is
 * on its way to the screen. So it does not matter whether an app draws in an animation frame or outside one.
 */
(() => {
  /** Our boundaries, the baseline's (its first contour trace), and the lean baseline's heatmap. */
  const PICTURE = ".bv-boundary, .contourlayer .contour:first-child .contourlevel path, .heatmaplayer image";
  const probe = { pressed: 0, frames: /** @type {number[]} */ ([]), watching: true };
  let [last, changed] = ["", false];

  const rendered = new MessageChannel();
  rendered.port1.onmessage = () => {
    const parts = [...document.querySelectorAll(PICTURE)];
    const picture = parts.map((part) => part.getAttribute("d") ?? part.getAttribute("href") ?? "").join("");
    if (picture && picture !== last) [last, changed] = [picture, true];
  };
  const frame = () => {
    if (changed) probe.frames.push(performance.now());
    changed = false;
    rendered.port2.postMessage(null);
    if (probe.watching) requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);

  const pressed = (/** @type {Event} */ event) => {
    if (!probe.watching) requestAnimationFrame(frame);
    Object.assign(probe, { pressed: event.timeStamp, frames: [], watching: true });
  };
  addEventListener("pointerdown", pressed, { capture: true });
  Object.assign(window, { probe });
})();
