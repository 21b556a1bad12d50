/**
 * In a browser that is too old to draw, put one sentence in place of the page.
 * This runs before the modules, and keeps to the syntax of 2015, which such a browser can still read.
 * @param {Record<string, string>} sentences By language.
 * @param {string} usual The language if the address names none.
 */
(sentences, usual) => {
  const able =
    CSS.supports("color", "color-mix(in srgb, red, blue)") &&
    CSS.supports("selector(:has(a))") &&
    "toSorted" in Array.prototype &&
    "DecompressionStream" in window &&
    "Segmenter" in Intl;
  if (able) return;
  const asked = Object.keys(sentences).find((language) => location.search.includes(`lang=${language}`));
  addEventListener("DOMContentLoaded", () => {
    document.body.textContent = sentences[asked || usual];
    document.body.style.cssText = "margin:2em;font:1.2em/1.4 sans-serif";
  });
};
