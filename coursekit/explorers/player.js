// The player: builds the page's elements for a packed view, and runs its clock.
// It needs elements.js and paint.js in front of it.

function svgElement(tag, parent, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent.append(node);
  return node;
}

/** Add mathtext that matplotlib has set, on the baseline of the text around it. */
function addText(view, text, parent) {
  const { path, box: [left, right, bottom, top], alt } = view.texts[text];
  const [wide, tall] = [right - left + 0.1, top - bottom + 0.1];
  const svg = svgElement("svg", parent, {
    viewBox: `${left - 0.05} ${-top - 0.05} ${wide} ${tall}`,
    role: "img",
    "aria-label": alt,
  });
  Object.assign(svg.style, { width: `${wide}em`, verticalAlign: `${bottom - 0.05}em` });
  svgElement("path", svg, { d: path, transform: "scale(1 -1)", fill: "currentColor" });
}

function format(value) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  const plain = size >= 1e-3 && size < 1e5;
  const rounded = size >= 100 ? value.toFixed(0) : value.toPrecision(3);
  const text = size < 1e-30 ? "0" : plain ? rounded : value.toExponential(2);
  return text.replaceAll("-", "−");
}

function signed(value) {
  return `${value <= -1e-30 ? "−" : "+"} ${format(Math.abs(value))}`;
}

class Player {
  constructor(root) {
    this.root = element("div", "ck-player", root);
    this.panels = element("div", "ck-panels", this.root);
    this.stage = element("div", "ck-stage", this.panels);
    this.canvas = element("canvas", "ck-scene", this.stage, { role: "img" });
    this.readouts = element("div", "ck-readouts", this.stage);
    this.bars = element("div", "ck-bars", this.panels);
    this.plots = element("div", "ck-plots", this.panels);
    this.position = 0; // from 0 to 1 over the run
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.visible = true; // until the observer says otherwise, which takes it a frame or two
    this.request = null;
    this.root.player = this; // for the buttons, which are another widget
    this.addTransport();
    this.addDial();
    this.observers = [
      new IntersectionObserver((entries) => {
        this.visible = entries.at(-1).isIntersecting;
        this.invalidate();
      }),
      new ResizeObserver(() => this.invalidate()),
    ];
    this.observers.forEach((observer) => observer.observe(this.root));
    const theme = new MutationObserver(() => this.invalidate());
    theme.observe(document.body, { attributes: true });
    this.observers.push(theme);
  }

  addTransport() {
    this.transport = addRow("ck-transport", this.root);
    this.play = element("button", "ck-play", this.transport);
    this.play.onclick = () => this.seek(this.position, !this.playing);
    const rewind = element("button", "ck-rewind", this.transport);
    rewind.textContent = "Rewind";
    rewind.onclick = () => this.seek(0, this.playing);
    const range = { type: "range", min: 0, max: 600, "aria-label": "Position in the run" };
    this.scrubber = element("input", "ck-scrubber", this.transport, range);
    this.scrubber.oninput = () => this.seek(this.scrubber.value / 600, false);
    this.clock = element("span", "ck-clock", this.transport);
    this.speed = element("select", "ck-speed", this.transport, { "aria-label": "Playback speed" });
    for (const [text, factor] of [["Normal", 1], ["Slow, ¼", 0.25], ["Very slow, ⅒", 0.1]]) {
      this.speed.add(new Option(text, factor));
    }
    this.forcesLabel = element("label", "", this.transport);
    this.forces = element("input", "", this.forcesLabel, { type: "checkbox", checked: "" });
    this.forcesLabel.append(" Forces");
    this.forces.onchange = () => this.seek(this.position, this.playing);
  }

  addDial() {
    const turn = (event) => {
      const { view, canvas } = this;
      const toPixels = sceneMap(view.box, canvas.clientWidth, canvas.clientHeight);
      const [x, y] = toPixels(...view.point(view.dial.centre, 0));
      const wanted = Math.atan2(y - event.offsetY, event.offsetX - x);
      const nearness = Array.from(view.array(view.dial.angles), (a) => Math.cos(a - wanted));
      this.seek(nearness.indexOf(Math.max(...nearness)) / (view.frames - 1), false);
    };
    this.canvas.onpointerdown = (event) => {
      if (!this.view.dial) return;
      this.canvas.setPointerCapture(event.pointerId);
      turn(event);
    };
    this.canvas.onpointermove = (event) => {
      if (this.canvas.hasPointerCapture(event.pointerId)) turn(event);
    };
  }

  seek(position, playing) {
    Object.assign(this, { position, playing });
    this.onseek?.();
    this.wake();
  }

  /** What a saved figure needs in order to show what the screen does. */
  get moment() {
    return { position: this.position, forces: this.forces.checked };
  }

  /** Show a new view, and keep the place in the run. */
  load(packed) {
    const view = (this.view = new Packed(packed));
    this.root.classList.toggle("ck-paired", Boolean(view.box) && view.plots.length > 0);
    this.root.classList.toggle("ck-dial", Boolean(view.dial));
    this.canvas.hidden = !view.box;
    this.canvas.setAttribute("aria-label", view.alt);
    if (view.box) {
      const [left, right, bottom, top] = view.box;
      // The shape is chosen once, so that the sliders do not move under the pointer.
      this.canvas.style.aspectRatio ||= Math.max(1.4, Math.min(2.6, (right - left) / (top - bottom)));
    }
    this.transport.hidden = view.frames < 2;
    this.forcesLabel.hidden = !view.forces.length;
    const isStepper = this.readouts.classList.toggle("ck-steps", view.frames < 2 && !view.plots.length);
    (isStepper ? this.panels : this.stage).append(this.readouts);
    // Never shorter than it has been, or the sliders below would jump.
    this.readouts.style.minHeight = isStepper ? "" : `${this.readouts.offsetHeight}px`;
    this.updates = [];
    this.numbers = [];
    this.loadPlots(view); // first, since a canvas that is measured after a change forces a layout
    this.loadReadouts(view);
    this.loadBars(view);
    this.invalidate();
  }

  loadReadouts(view) {
    this.readouts.replaceChildren();
    for (const parts of view.readouts) {
      const line = element("div", "", this.readouts);
      for (const [i, part] of parts.entries()) {
        if (typeof part === "string") {
          // A plus before a number becomes that number's own sign.
          const isSign = part === "$+$" && Array.isArray(parts[i + 1]);
          if (view.texts[part] && !isSign) addText(view, part, line);
          continue;
        }
        const write = parts[i - 1] === "$+$" ? signed : format;
        const values = view.array(part);
        const number = element("span", "ck-number", line);
        // A number that changes gets a fixed width, or the whole line would shake.
        number.classList.toggle("ck-live", values.some((value) => value !== values[0]));
        this.numbers.push((frame) => (number.textContent = write(view.at(part, frame))));
      }
    }
  }

  loadBars(view) {
    this.bars.replaceChildren();
    const all = view.bars.flatMap((bar) => Array.from(view.array(bar.values)));
    const low = all.reduce((a, b) => Math.min(a, b), 0);
    const span = all.reduce((a, b) => Math.max(a, b), 0) - low || 1;
    for (const bar of view.bars) {
      element("span", "", this.bars).textContent = bar.label;
      const fill = element("div", "", element("div", "ck-track", this.bars));
      const number = element("span", "ck-number", this.bars);
      this.updates.push((frame) => {
        const value = view.at(bar.values, frame);
        fill.style.background = view.colour(bar.colour);
        fill.style.transform = `translateX(${(-100 * low) / span}%) scaleX(${value / span})`;
      });
      this.numbers.push((frame) => {
        const value = view.at(bar.values, frame);
        number.textContent = `${format(Math.abs(value) < 1e-7 * span ? 0 : value)} ${bar.unit}`;
      });
    }
  }

  loadPlots(view) {
    while (this.plots.children.length > view.plots.length) this.plots.lastChild.remove();
    view.plots.forEach((plot, i) => {
      const panel = this.plots.children[i] ?? this.addPanel();
      const cursor = panel.firstChild.lastChild;
      panel.firstChild.setAttribute("aria-label", plot.alt);
      panel.firstChild.style.aspectRatio = view.aspect;
      this.updates.push((frame, time) => paintCursor(cursor, view, plot, frame, time));
    });
  }

  addPanel() {
    const panel = element("div", "ck-plot", this.plots);
    const layers = element("div", "ck-layers", panel, { role: "img" });
    element("canvas", "ck-curves", layers);
    element("canvas", "", layers);
    element("div", "ck-legend", panel);
    return panel;
  }

  /** Repaint what stands still between frames: after new data, a resize or a change of theme. */
  paintStill() {
    const { view } = this;
    const [red, green, blue] = getComputedStyle(this.root).color.match(/[\d.]+/g).map(Number);
    view.dark = red + green + blue > 384;
    view.plots.forEach((plot, i) => {
      const panel = this.plots.children[i];
      paintCurves(panel.querySelector(".ck-curves"), view, plot);
      panel.lastChild.replaceChildren();
      for (const { label, dots, style: [role, dashes] } of plot.curves.filter((curve) => curve.label)) {
        const entry = element("span", "", panel.lastChild);
        const key = svgElement("svg", entry, { viewBox: "0 -2 12 4", class: "ck-key" });
        const stroke = { stroke: view.colour(role), "stroke-dasharray": dashes.join(" ") };
        svgElement("path", key, { d: "M0 0H12", ...stroke });
        if (dots) svgElement("circle", key, { cx: 6, r: 1.8, fill: view.colour(role) });
        addText(view, label, entry);
      }
    });
  }

  invalidate() {
    this.dirty = true;
    this.wake();
  }

  wake() {
    if (this.visible && this.view) this.request ??= requestAnimationFrame((now) => this.tick(now));
  }

  tick(now) {
    const { view } = this;
    const running = this.playing && view.frames > 1;
    const elapsed = running && this.before ? Math.min(now - this.before, 100) / 1000 : 0;
    if (elapsed) this.position = (this.position + (elapsed * this.speed.value) / view.seconds) % 1;
    this.before = running ? now : null;
    this.request = null;
    if (!this.root.clientWidth) return; // not on the page yet; the ResizeObserver will call again
    // Nobody can read 60 numbers a second, and each new one costs a layout.
    const rewrite = this.dirty || !running || now - this.written > 90;
    if (this.dirty) this.paintStill();
    this.dirty = false;
    const frame = this.position * (view.frames - 1);
    const [start, end] = view.span;
    const time = start + this.position * (end - start);
    if (view.box) paintScene(this.canvas, view, frame, this.forces.checked);
    this.updates.forEach((update) => update(frame, time));
    if (rewrite) {
      this.numbers.forEach((update) => update(frame));
      this.written = now;
    }
    const digits = Math.max(0, 3 - Math.ceil(Math.log10(Math.abs(end) || 1)));
    this.clock.textContent = `${view.clock[0]} = ${time.toFixed(digits)} ${view.clock[1]}`;
    this.scrubber.value = this.position * 600;
    const word = this.playing ? "Pause" : "Play";
    if (this.play.textContent !== word) this.play.textContent = word;
    if (running) this.wake();
  }

  destroy() {
    cancelAnimationFrame(this.request);
    this.visible = false;
    this.observers.forEach((observer) => observer.disconnect());
  }
}
