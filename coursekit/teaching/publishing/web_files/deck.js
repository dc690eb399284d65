// Lay each slide out, and start reveal.js. A slide that was cut from prose may need several pages.

const ROOM = 720 - 28 - 36; // a page's height, less its padding
const SQUEEZE = 0.86; // a page may shrink this far rather than spill onto another

const tooTall = (body) => (body.offsetHeight * (body.style.zoom || 1)) / ROOM;
const isExplorer = (block) => Boolean(block.querySelector(".ck-recorded"));
const isTooWide = (block) => block.scrollWidth > Math.max(block.clientWidth, 1) + 1;

function newPage(section, heading) {
  const page = document.createElement("section");
  page.className = "ck-page";
  page.innerHTML = '<div class="ck-body"></div>';
  if (heading) page.firstChild.append(heading.cloneNode(true));
  section.before(page);
  return page.firstChild;
}

/** Shrink what is still too wide or too tall. */
function fit(body, content) {
  for (const block of content.children) {
    const wide = () => isTooWide(block) || block.offsetWidth > body.offsetWidth / (block.style.zoom || 1) + 1;
    for (let zoom = 0.95; wide() && zoom > 0.4; zoom -= 0.05) block.style.zoom = zoom;
  }
  body.style.transform = `scale(${Math.min(1, 1 / tooTall(body))})`;
  body.style.transformOrigin = "top center";
}

/** Give an authored slide's figure all the room that its text leaves: beside it, or above it. */
function compose(section) {
  const notes = section.querySelector("aside");
  const [heading, ...blocks] = [...section.children].filter((child) => child !== notes);
  const figure = blocks.at(-1)?.matches(".ck-figure") ? blocks.pop() : null;
  const body = newPage(section, heading);
  const text = document.createElement("div");
  text.className = "ck-text";
  text.append(...blocks);
  body.append(...(figure ? [figure] : []), text);
  const picture = figure?.querySelector("img:not(.ck-replaced)");
  const room = ROOM - body.firstChild.offsetHeight - 20;
  if (picture) {
    const aspect = picture.naturalWidth / picture.naturalHeight;
    picture.style.height = "0";
    const above = Math.min(room - text.offsetHeight - 12, 1160 / aspect);
    body.classList.add("ck-beside");
    const beside = Math.min(room, figure.offsetWidth / aspect);
    const fitsBeside = text.offsetHeight <= room && ![text, ...text.children].some(isTooWide);
    const isBeside = blocks.length > 0 && fitsBeside && beside >= 0.85 * above;
    body.classList.toggle("ck-beside", isBeside);
    picture.style.height = `${Math.max(isBeside ? room : above, 200)}px`;
  } else if (!figure) body.classList.add("ck-plain");
  finish(body, text, section, 1);
  addFragments([...text.children], figure ? 0 : 1);
  section.remove();
}

function finish(body, content, section, pages) {
  fit(body, content);
  if (isExplorer(body)) new ResizeObserver(() => body.offsetHeight && fit(body, content)).observe(body);
  body.parentNode.dataset.timing = Math.round((60 * section.dataset.minutes) / pages);
  body.after(section.querySelector("aside").cloneNode(true));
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
    finish(body, body, section, bodies.length);
    addFragments([...body.children].slice(1), 1);
  }
  section.remove();
}

/** Reveal a block, an item of a list, or a line of a derivation at each key press. */
function addFragments(blocks, shownAtOnce) {
  const steps = blocks.flatMap((block) => {
    if (block.matches("ul, ol")) return [...block.children].map((item) => [item]);
    const lines = [[block]];
    for (let i = 1; block.querySelector(`.ck-line-${i}`); i++) lines.push(block.querySelectorAll(`.ck-line-${i}`));
    return lines;
  });
  steps.slice(shownAtOnce).forEach((nodes, index) => {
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
  [...unpaged.children].forEach((section) => (section.matches(".ck-authored") ? compose : paginate)(section));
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
  // Hand the keys back to the deck once the mouse has used a control. A clicker's always turn pages.
  addEventListener("click", ({ detail }) => detail && document.activeElement.blur());
  addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
  addEventListener("keydown", ({ key }) => key.startsWith("Page") && document.activeElement.blur(), true);
});

// On paper each slide is whole, on a page of its own.
function copyForPrinting() {
  const pages = [...document.querySelectorAll(".slides > .ck-page")].map((slide) => {
    const page = document.createElement("div");
    page.className = "ck-page";
    page.append(slide.firstChild.cloneNode(true));
    if (isExplorer(page)) page.firstChild.style.transform = "";
    return page;
  });
  document.querySelector(".ck-handout").replaceChildren(...pages);
}
addEventListener("beforeprint", copyForPrinting);
addEventListener("afterprint", () => document.querySelector(".ck-handout").replaceChildren());
