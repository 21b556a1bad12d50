/**
 * Unpacks an exported file's scripts and contents, and starts the page. If that fails, it says why.
 * A course site may forbid every script but an inline one, so nothing here has an address.
 */
(() => {
  const { damaged, failed } = document.currentScript.dataset;
  /** @param {string} why */
  const giveUp = (why) => {
    const message = Object.assign(document.createElement("p"), { className: "bv bv-failed", role: "alert" });
    message.textContent = why;
    document.querySelector(".bv-unstarted")?.remove();
    document.body.prepend(message);
  };
  /** @type {(id: string) => Promise<string>} */
  const unpacked = async (id) => {
    const text = atob(document.getElementById(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
  };
  /** @type {(type: string, text: string) => void} */
  const run = (type, text) =>
    document.head.append(Object.assign(document.createElement("script"), { type, text }));

  addEventListener("DOMContentLoaded", async () => {
    if (!document.querySelector("footer")) return; // the browser is too old, and the page says so
    const parts = await Promise.all(["plotly", "program", "contents"].map(unpacked)).catch(() => null);
    if (!parts) return giveUp(damaged);
    const [plotly, program, contents] = parts;
    const starting = new AbortController();
    const fail = (/** @type {string} */ cause) => {
      starting.abort();
      giveUp(`${failed} ${cause}`);
    };
    addEventListener("error", ({ message }) => fail(message), { signal: starting.signal });
    Object.assign(window, {
      /** @param {{start: (contents: string) => void}} host */
      startBayesviz(host) {
        host.start(contents);
        starting.abort();
      },
    });
    try {
      run("text/javascript", plotly);
      run("module", program);
    } catch (error) {
      fail(String(error));
    }
  });
})();
