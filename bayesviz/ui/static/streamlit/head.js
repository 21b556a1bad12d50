/** All that our scripts know of Streamlit's own. This runs before those, from the head of the page. */

// Streamlit stops as it starts in Safari before 18.4, for want of this and of the next.
{
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iterators.toArray) {
    Object.defineProperty(iterators, "toArray", {
      configurable: true,
      writable: true,
      value() {
        return Array.from(this);
      },
    });
  }
}

// The patterns that it builds at the start mean the same under the older flag.
if (!("unicodeSets" in RegExp.prototype)) {
  /** @type {(Native: RegExpConstructor, [pattern, flags]: any[]) => RegExp} */
  const older = (Native, [pattern, flags]) => new Native(pattern, flags?.replace("v", "u"));
  window.RegExp = new Proxy(RegExp, { construct: older, apply: (Native, _, given) => older(Native, given) });
}

// Streamlit shuts its sidebar on a narrow screen, but not on a phone that lies on its side.
if (matchMedia("(pointer: coarse) and ((max-width: 500px) or (max-height: 500px))").matches) {
  localStorage.setItem("stSidebarCollapsed-", "true");
}

// A server that has restarted knows nothing of this page, and Streamlit would not ask it for a new one.
// Announcing the address, as Back does, makes it draw the page again from there.
new MutationObserver(() => {
  const again = document.querySelector("[data-bv-link] [data-test-connection-state=CONNECTED]");
  if (again) dispatchEvent(new PopStateEvent("popstate"));
}).observe(document.documentElement, { subtree: true, attributeFilter: ["data-test-connection-state"] });

// While the server is down, Streamlit covers the page with an English dialog. page.css shows our own line.
addEventListener("DOMContentLoaded", () => {
  new MutationObserver(() => {
    if (!document.querySelector("[data-bv-link] .stApp:not([data-test-connection-state=CONNECTED])")) return;
    /** @type {HTMLElement | null} */
    const close = document.querySelector("[data-testid=stDialog] button[aria-label=Close]");
    close?.click();
  }).observe(document.body, { childList: true });
});

// In a frame on another site, the browser withholds the cookie that Streamlit needs for an upload.
try {
  void top?.location.href;
} catch {
  document.documentElement.dataset.bvFramed = "";
}
