// Typeset every .math element with KaTeX.

// Signs such as ² and °, which the page's own font has; and the marks on a derivation's lines.
const TOLERATED = ["unknownSymbol", "unicodeTextInMathMode", "htmlExtension", "newLineInDisplayMode"];

/** Give each line of a derivation a class, by which a deck can reveal it. */
function markLines(tex) {
  const found = tex.match(/^\s*\\begin\{aligned\}([^]*)\\end\{aligned\}([\s.,]*)$/);
  if (!found || found[1].includes("\\begin")) return tex;
  const lines = found[1].split(/\\\\(?:\[.*?\])?/).map((line, i) =>
    line.split("&").map((cell) => `\\htmlClass{ck-line-${i}}{{}${cell}}`).join("&"),
  );
  const gap = found[1].includes("\\frac") ? "[1ex]" : ""; // or stacked fractions would touch
  return `\\begin{aligned}${lines.join(`\\\\${gap}`)}\\end{aligned}${found[2]}`;
}

function typeset() {
  for (const node of document.querySelectorAll(".math:not(:has(.katex))")) {
    const tex = node.textContent.trim().replace(/^\\[[(]|\\[\])]$/g, "");
    const bare = tex.replace(/^\\begin\{split\}([^]*)\\end\{split\}$/, "$1"); // Sphinx adds this
    // Punctuation joins the formula before it, or a line could begin with a comma.
    const [mark] = (node.tagName === "SPAN" && node.nextSibling?.data?.match(/^[,.;:?)]+/)) || [""];
    if (mark) node.nextSibling.deleteData(0, mark.length);
    try {
      katex.render(markLines(bare) + (mark && `\\text{${mark}}`), node, {
        displayMode: node.tagName === "DIV",
        strict: (fault) => (TOLERATED.includes(fault) ? "ignore" : "error"),
        trust: ({ command }) => command === "\\htmlClass",
        macros: { "·": "\\TextOrMath{$\\cdot$}{\\cdot}" }, // as in N·m, which KaTeX cannot set as text
      });
    } catch (error) {
      node.replaceChildren(Object.assign(document.createElement("code"), { className: "katex-error", textContent: bare, title: error }));
    }
  }
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", typeset);
else typeset();
