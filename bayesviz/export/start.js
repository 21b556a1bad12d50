/** Unpacks an exported file's scripts and contents, and starts the page. */
(async () => {
  const { entry } = document.currentScript.dataset;
  /** @type {(id: string) => Promise<string>} */
  const unpacked = (id) => {
    const text = atob(document.getElementById(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
  };
  /** @type {(type: string, text: string) => void} */
  const run = (type, text) =>
    document.head.append(Object.assign(document.createElement("script"), { type, text }));
  const [plotly, modules, contents] = await Promise.all(["plotly", "modules", "contents"].map(unpacked));
  // Only what a data URL cannot hold is escaped, which keeps the import map short.
  const imports = Object.entries(JSON.parse(modules)).map(([name, source]) => [
    `bayesviz/${name}`,
    `data:text/javascript;charset=utf-8,${source.replace(/[%#\n]/g, encodeURIComponent)}`,
  ]);
  run("importmap", JSON.stringify({ imports: Object.fromEntries(imports) }));
  run("text/javascript", plotly);
  (await import(`bayesviz/${entry}`)).start(contents);
})();
