// What the book needs in order to work from disk and on a phone.

const STATIC = document.currentScript.src.replace(/[^/]*$/, "");

function runScript(src) {
  document.head.append(Object.assign(document.createElement("script"), { src }));
}

/** Called by the script that stands beside each download. */
function saveFile(download, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download }).click();
}

/** Called by excerpts.js. Under each result of a search, show the words around the first hit. */
function addExcerpts(texts) {
  const results = document.getElementById("search-results");
  const words = (new URLSearchParams(location.search).get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const add = () => {
    for (const item of results.querySelectorAll("li:not(:has(.context))")) {
      const text = texts[decodeURI(item.querySelector("a").getAttribute("href")).split(".html")[0]] ?? "";
      const places = words.flatMap((word) => [word, word.slice(0, 5)]).map((word) => text.toLowerCase().indexOf(word));
      const start = Math.max((places.find((place) => place >= 0) ?? 0) - 90, 0);
      const textContent = text && `…${text.slice(start, start + 240).replace(/^\S*\s|\s\S*$/g, "")}…`;
      item.append(Object.assign(document.createElement("p"), { className: "context", textContent }));
    }
  };
  new MutationObserver(add).observe(results, { childList: true, subtree: true });
  add();
}

addEventListener("load", () => {
  if (document.getElementById("search-results")) runScript(`${STATIC}excerpts.js`);
  for (const link of location.protocol === "file:" ? document.querySelectorAll(".ck-download a") : [])
    link.onclick = (event) => (event.preventDefault(), runScript(`${link.href}.js`));
  // A phone shows no scroll bar, so whatever is cut off says so.
  const marker = new ResizeObserver((entries) => {
    for (const { target } of entries) target.classList.toggle("ck-scrolls", target.scrollWidth > target.clientWidth + 2);
  });
  const wide = ".bd-article :is(div.math, .pst-scrollable-table-container, p:has(.katex), .highlight pre)";
  document.fonts.ready.then(() => document.querySelectorAll(wide).forEach((node) => marker.observe(node)));
});
