// Draws a board's bodies and the arrows on them. Each arrow also has a row of ordinary controls.

const HEADINGS = { 0: "right", 90: "up", 180: "left", 270: "down" };
const KEYS = { ArrowRight: 0, ArrowUp: 90, ArrowLeft: 180, ArrowDown: 270 };
const SCALE = 62, REACH = 150, LENGTH = 52; // pixels

function add(parent, tag, attributes = {}, text = "") {
  const isSvg = tag === "svg" || parent instanceof SVGElement;
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  parent.append(node);
  return node;
}

const onPage = ([x, y]) => [SCALE * x, -SCALE * y];
const step = ([x, y], degrees, length) => [
  x + length * Math.cos((degrees * Math.PI) / 180),
  y - length * Math.sin((degrees * Math.PI) / 180),
];
const heading = (angle) => HEADINGS[angle] ?? `${angle}°`;

function inWords({ label, point, angle, sense }) {
  const name = label.replace(/[,;:]/g, " ").trim() || "?";
  return sense ? `${name} ${sense > 0 ? "ccw" : "cw"}` : `${name} ${heading(angle)} at ${point}`;
}

/** The directions to which an arrow snaps: along and across whatever slants, and every 45°. */
function directions({ slants }) {
  const slanting = slants.flatMap((angle) => [0, 90, 180, 270].map((turn) => (angle + turn) % 360));
  const near = (a) => slanting.some((b) => Math.abs(a - b) < 12);
  const plain = [0, 45, 90, 135, 180, 225, 270, 315].filter((a) => a % 90 === 0 || !near(a));
  return [...new Set([...plain, ...slanting])].sort((a, b) => a - b);
}

function drawArrow(layer, panel, arrow, earlier) {
  let path, tip, towards, caption;
  if (arrow.sense) {
    const hub = onPage(panel.hub), radius = SCALE * panel.radius + 8, middle = 138 + 92 * earlier;
    const start = step(hub, middle - 26 * arrow.sense, radius);
    tip = step(hub, middle + 26 * arrow.sense, radius);
    path = `M${start} A${radius},${radius} 0 0 ${arrow.sense > 0 ? 0 : 1} ${tip}`;
    towards = middle + 110 * arrow.sense;
    caption = step(hub, middle, radius + 20);
  } else {
    // An arrow that points into its body ends at its point, so that it stays outside.
    const [x, y] = [0, 1].map((i) => panel.points[arrow.point][i] - panel.hub[i]);
    const radians = ((towards = arrow.angle) * Math.PI) / 180, out = Math.hypot(x, y);
    const pushes = out > 0.15 && x * Math.cos(radians) + y * Math.sin(radians) < -0.6 * out;
    const beside = step(onPage(panel.points[arrow.point]), towards + 90, 13 * earlier);
    const start = step(beside, towards, -LENGTH * pushes);
    const clear = 12 + 4 * arrow.label.length * Math.abs(Math.cos(radians));
    tip = step(start, towards, LENGTH);
    path = `M${start} L${tip}`;
    caption = pushes ? step(start, towards, -clear) : step(tip, towards, clear);
  }
  add(layer, "path", { class: "ck-shaft", d: path });
  add(layer, "path", { class: "ck-head", d: `M${step(tip, towards, 3)} L${step(tip, towards + 155, 11)} L${step(tip, towards - 155, 11)}Z` });
  add(layer, "text", { x: caption[0], y: caption[1] }, arrow.label || "?");
}

function render({ model, el }) {
  // Left alone, JupyterLab would take the keys for its own shortcuts.
  const root = add(el, "div", { class: "ck-pad", "data-lm-suppress-shortcuts": "true" });
  add(root, "p", {}, "Drag from a point to draw a force, or go to the point with Tab and press an arrow key. Then type its label.");
  const row = add(root, "div", { class: "ck-bodies" });
  const line = add(add(root, "label", { class: "ck-line" }, "As text "), "input", { spellcheck: "false" });
  const status = add(root, "p", { class: "ck-status", role: "status" });
  const restore = add(root, "button", {}, "Go back to the cell's diagram");
  let arrows = [];

  const type = (text) => {
    model.set("typed", { line: text, time: Date.now() });
    model.save_changes();
  };
  line.onchange = () => type(line.value);
  line.onkeydown = ({ key }) => void (key === "Enter" && type(line.value)); // JupyterLab swallows that change
  restore.onclick = () => type(model.get("in_cell"));

  function showLine() {
    const differs = model.get("line") !== model.get("in_cell");
    line.value = model.get("line");
    status.textContent = model.get("problem") || (differs ? "⚠ Not in the cell yet. Run the cell again to put it there and check it." : "");
    restore.style.visibility = differs ? "visible" : "hidden";
  }

  function changed() {
    const named = model.get("board").map(({ name }) => [name, arrows.filter((each) => each.body === name)]);
    const parts = named.filter(([, own]) => own.length).map(([name, own]) => `${name}: ${own.map(inWords).join(", ")}`);
    model.set("arrows", structuredClone(arrows));
    model.set("problem", "");
    model.set("line", parts.join("; "));
    model.save_changes();
    panels.forEach((panel) => panel.paint());
  }

  function addPanel(panel) {
    const box = add(row, "div", { class: "ck-body", role: "group", "aria-label": `The ${panel.name}` });
    add(box, "b", {}, panel.name);
    const svg = add(box, "svg", { viewBox: `${-REACH} ${-0.95 * REACH} ${2 * REACH} ${1.9 * REACH}` });
    for (const [fill, points] of panel.outline)
      add(svg, "path", { class: `ck-outline ck-${fill}`, d: `M${points.map(onPage).join(" L")}` });
    const layer = add(svg, "g", { class: "ck-arrows", "aria-hidden": "true" });
    const tools = add(box, "div", { class: "ck-tools" });
    const list = add(box, "div");
    const own = () => arrows.filter((each) => each.body === panel.name);

    function paint(extra = []) {
      layer.replaceChildren();
      const seen = [];
      for (const arrow of [...own(), ...extra]) {
        const key = arrow.sense ? "torque" : `${arrow.point} ${arrow.angle}`;
        drawArrow(layer, panel, arrow, seen.filter((each) => each === key).length);
        seen.push(key);
      }
    }

    function addChoice(parent, name, options, chosen, set) {
      const select = add(parent, "select", { "aria-label": name });
      for (const [value, text] of options) add(select, "option", { value }, text);
      select.value = chosen;
      select.onchange = () => (set(select.value), changed());
    }

    function addRow(arrow) {
      const item = add(list, "div", { class: "ck-arrow", role: "group", "aria-label": arrow.sense ? "torque" : "force" });
      const label = add(item, "input", { "aria-label": "label", placeholder: "label", spellcheck: "false" });
      label.value = arrow.label === "?" ? "" : arrow.label;
      label.oninput = () => ((arrow.label = label.value), changed());
      if (arrow.sense) {
        addChoice(item, "sense", [[1, "anticlockwise"], [-1, "clockwise"]], arrow.sense, (v) => (arrow.sense = +v));
      } else {
        const angles = [...new Set([...directions(panel), arrow.angle])];
        addChoice(item, "direction", angles.map((a) => [a, heading(a)]), arrow.angle, (v) => (arrow.angle = +v));
        addChoice(item, "point", Object.keys(panel.points).map((p) => [p, `at ${p}`]), arrow.point, (v) => (arrow.point = v));
      }
      add(item, "button", { "aria-label": "Remove this arrow" }, "×").onclick = () => {
        arrows.splice(arrows.indexOf(arrow), 1);
        item.remove();
        tools.firstChild.focus({ preventScroll: true });
        changed();
      };
      return label;
    }

    const fresh = (fields) => ({ body: panel.name, label: "", point: "", angle: 0, sense: 0, ...fields });
    function create(fields) {
      arrows.push(fresh(fields));
      changed();
      addRow(arrows.at(-1)).focus({ preventScroll: true });
    }

    for (const [point, [x, y, description]] of Object.entries(panel.points)) {
      const [cx, cy] = onPage([x, y]);
      add(svg, "circle", { class: "ck-dot", cx, cy, r: 3 });
      add(svg, "text", { class: "ck-name", x: cx - 11, y: cy - 11, "aria-hidden": "true" }, point);
      const handle = add(svg, "circle", { class: "ck-handle", cx, cy, r: 13, tabindex: 0, role: "button", "data-point": point,
        "aria-label": `Point ${point}: ${description}. An arrow key adds a force here.` });
      const dragged = (event) => {
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
        const angle = (Math.atan2(cy - at.y, at.x - cx) * 180) / Math.PI;
        const off = (a) => Math.abs(((a - angle + 540) % 360) - 180);
        const nearest = directions(panel).reduce((a, b) => (off(a) <= off(b) ? a : b));
        return Math.hypot(at.x - cx, at.y - cy) > 14 ? { point, angle: nearest } : null;
      };
      handle.onpointerdown = (event) => (event.preventDefault(), handle.setPointerCapture(event.pointerId));
      handle.onpointermove = (event) => {
        if (handle.hasPointerCapture(event.pointerId)) paint(dragged(event) ? [fresh(dragged(event))] : []);
      };
      handle.onpointercancel = () => paint();
      handle.onpointerup = (event) => handle.hasPointerCapture(event.pointerId) && dragged(event) && create(dragged(event));
      handle.onkeydown = (event) => event.key in KEYS && (event.preventDefault(), create({ point, angle: KEYS[event.key] }));
    }
    add(tools, "button", {}, "Add a force").onclick = () => create({ point: Object.keys(panel.points)[0], angle: 90 });
    add(tools, "button", { "aria-label": "Add an anticlockwise torque" }, "Torque ↺").onclick = () => create({ sense: 1 });
    add(tools, "button", { "aria-label": "Add a clockwise torque" }, "Torque ↻").onclick = () => create({ sense: -1 });
    return { paint, rebuild: () => (list.replaceChildren(), own().forEach(addRow), paint()) };
  }

  const panels = model.get("board").map(addPanel);
  function load() {
    if (JSON.stringify(model.get("arrows")) === JSON.stringify(arrows)) return; // our own change
    arrows = structuredClone(model.get("arrows"));
    panels.forEach((panel) => panel.rebuild());
  }
  model.on("change:arrows", load);
  model.on("change:line", showLine);
  model.on("change:problem", showLine);
  load();
  showLine();
}

export default { render };
