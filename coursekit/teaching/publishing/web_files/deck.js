// Lay each idea out on as many pages as it needs, then start reveal.js.

const ROOM = 720 - 28 - 36; // a page's height, less its padding
const SQUEEZE = 0.86; // a page may shrink this far rather than spill onto another

const tooTall = (body) => (body.offsetHeight * (body.style.zoom || 1)) / ROOM;
const isExplorer = (block) => Boolean(block.querySelector(".ck-recorded"));

function newPage(section, heading) {
  const page = document.createElement("section");
  page.className = "ck-page";
  page.innerHTML = '<div class="ck-body"></div>';
  if (heading) page.firstChild.append(heading.cloneNode(true));
  section.before(page);
  return page.firstChild;
}

/** Shrink what is still too wide or too tall. */
function fit(body) {
  for (const block of body.children) {
    const wide = () => block.scrollWidth > Math.max(block.clientWidth, 1) + 1 || block.offsetWidth > body.offsetWidth / (block.style.zoom || 1) + 1;
    for (let zoom = 0.95; wide() && zoom > 0.4; zoom -= 0.05) block.style.zoom = zoom;
  }
  body.style.transform = `scale(${Math.min(1, 1 / tooTall(body))})`;
  body.style.transformOrigin = "top center";
}

function paginate(section) {
  const notes = section.querySelector("aside");
  const [heading, ...blocks] = [...section.children].filter((child) => child !== notes);
  const bodies = [newPage(section, heading)];
  for (const block of blocks) {
    let body = bodies.at(-1);
    const before = body.lastChild;
    body.append(block);
    const alone = isExplorer(block) || isExplorer(before);
    if (body.children.length > 2 && (alone || tooTall(body) > 1 / SQUEEZE)) {
      bodies.push((body = newPage(section, heading)));
      // A sentence that leads into an equation or a list goes with it.
      const leads = !alone && before.matches("p") && !/[.?!]$/.test(before.textContent.trim());
      if (leads && before.parentNode.children.length > 3) body.append(before);
      body.append(block);
    }
  }
  for (const body of bodies) {
    const picture = body.querySelector(".ck-figure > img:not(.ck-replaced)");
    const spare = ROOM - body.offsetHeight;
    if (picture) picture.style.height = `${320 + Math.max(0, Math.min(spare, 240))}px`;
    fit(body);
    if (isExplorer(body)) new ResizeObserver(() => body.offsetHeight && fit(body)).observe(body);
    body.parentNode.dataset.timing = Math.round((60 * section.dataset.minutes) / bodies.length);
    body.after(notes.cloneNode(true));
    addFragments(body);
  }
  section.remove();
}

/** Reveal a block, an item of a list, or a line of a derivation at each key press. */
function addFragments(body) {
  const steps = [...body.children].slice(1).flatMap((block) => {
    if (block.matches("ul, ol")) return [...block.children].map((item) => [item]);
    const lines = [[block]];
    for (let i = 1; block.querySelector(`.ck-line-${i}`); i++) lines.push(block.querySelectorAll(`.ck-line-${i}`));
    return lines;
  });
  steps.slice(1).forEach((nodes, index) => {
    for (const node of nodes) {
      node.classList.add("fragment");
      node.dataset.fragmentIndex = index;
    }
  });
}

addEventListener("load", async () => {
  const unpaged = document.querySelector(".ck-unpaged");
  // The speaker's window has no style sheet for KaTeX, but a browser can show its MathML.
  unpaged.querySelectorAll("aside .katex-html").forEach((node) => node.remove());
  unpaged.offsetHeight; // a layout, which starts the fonts loading
  await document.fonts.ready;
  [...unpaged.children].forEach(paginate);
  document.querySelector(".slides").append(...unpaged.children);
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    plugins: [RevealNotes],
  });
  // Hand the keys back to the deck once the mouse has used a control.
  addEventListener("pointerup", ({ target }) => target.matches("button, input") && setTimeout(() => target.blur()));
});
