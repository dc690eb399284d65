// Paints one moment of a packed view on canvases. Its twin is drawing/painter.py.

const TEXT_SIZE = 19; // pixels

/** The numbers, colours and text of one packed view. */
class Packed {
  constructor(view) {
    Object.assign(this, view);
    const { buffer, byteOffset, byteLength } = view.numbers;
    this.floats = new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
    this.outlines = new Map();
    this.dark = false;
  }

  array([offset, length]) {
    return this.floats.subarray(offset, offset + length);
  }

  /** Entry `index` of a record of `size` numbers, between two frames for smooth slow motion. */
  at([offset, length], frame, index = 0, size = 1) {
    const last = length / size - 1;
    const before = Math.min(Math.floor(frame), last);
    const a = this.floats[offset + before * size + index];
    if (before === last) return a;
    const b = this.floats[offset + (before + 1) * size + index];
    return a + (b - a) * (frame - before);
  }

  point(array, frame) {
    return [this.at(array, frame, 0, 2), this.at(array, frame, 1, 2)];
  }

  colour(role) {
    return this.palette[role][this.dark ? 1 : 0];
  }

  outline(text) {
    if (!this.outlines.has(text)) this.outlines.set(text, new Path2D(this.texts[text].path));
    return this.outlines.get(text);
  }
}

/** Size a canvas to its box on screen, and return its cleared context in CSS pixels. */
function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const enlarged = canvas.getBoundingClientRect().width / width || 1; // as a slide may be
  const ratio = (window.devicePixelRatio || 1) * enlarged;
  const [wide, tall] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== wide || canvas.height !== tall) [canvas.width, canvas.height] = [wide, tall];
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "round";
  return { context, width, height };
}

function trace(context, points) {
  context.beginPath();
  let down = false;
  for (const [x, y] of points) {
    const finite = Number.isFinite(x + y);
    if (finite) context[down ? "lineTo" : "moveTo"](x, y);
    down = finite;
  }
}

/** The map from the scene's metres to a canvas's pixels. */
function sceneMap([left, right, bottom, top], width, height) {
  const scale = Math.min(width / (right - left), height / (top - bottom));
  return (x, y) => [
    width / 2 + (x - (left + right) / 2) * scale,
    height / 2 - (y - (bottom + top) / 2) * scale,
  ];
}

function paintLabel(context, view, shape, frame, toPixels, size, halo) {
  const [left, right, bottom, top] = view.texts[shape.text].box;
  const [sideX, sideY] = view.point(shape.side, frame);
  const longest = Math.max(Math.abs(sideX), Math.abs(sideY)) || 1;
  context.save();
  context.translate(...toPixels(...view.point(shape.origin, frame)));
  context.scale(size, -size);
  context.translate(
    (sideX / longest) * ((right - left) / 2 + 0.3) - (left + right) / 2,
    (sideY / longest) * ((top - bottom) / 2 + 0.3) - (bottom + top) / 2,
  );
  if (halo) {
    // A force's label often lands on a spring or a rod, so it brings its own background.
    context.fillStyle = view.colour("paper");
    context.beginPath();
    context.roundRect(left - 0.12, bottom - 0.12, right - left + 0.24, top - bottom + 0.24, 0.2);
    context.fill();
  }
  context.fillStyle = view.colour(shape.stroke);
  context.fill(view.outline(shape.text));
  context.restore();
}

/** Fill an arrowhead at the end of `points`, and return the shaft that is left. */
function paintHead(context, points, width) {
  const [x, y] = points.at(-1);
  const distance = ([a, b]) => Math.hypot(a - x, b - y);
  const reach = Math.min(5 + 4 * width, Math.max(...points.map(distance)));
  const shaft = points.filter((point) => distance(point) > reach);
  const from = shaft.at(-1) ?? points[0];
  const [dx, dy] = [from[0] - x, from[1] - y].map((part) => (part * reach) / distance(from));
  trace(context, [[x, y], ...[0.33, -0.33].map((k) => [x + dx - k * dy, y + dy + k * dx])]);
  context.fillStyle = context.strokeStyle;
  context.fill();
  return [...shaft, [x + 0.9 * dx, y + 0.9 * dy]];
}

function paintPath(context, view, shape, frame, toPixels, ghost) {
  const [originX, originY] = view.point(shape.origin, frame);
  const angle = view.at(shape.angle, frame);
  const [cos, sin, size] = [Math.cos(angle), Math.sin(angle), 2 * shape.corners];
  let points = [];
  for (let i = 0; i < size; i += 2) {
    const x = view.at(shape.points, frame, i, size);
    const y = view.at(shape.points, frame, i + 1, size);
    points.push(toPixels(originX + x * cos - y * sin, originY + x * sin + y * cos));
  }
  context.strokeStyle = view.colour(shape.stroke);
  context.lineWidth = 1.2 * shape.width;
  context.setLineDash(shape.dashed || ghost ? [6, 4] : []);
  if (shape.head) points = paintHead(context, points, shape.width);
  trace(context, points);
  if (shape.fill && !ghost) {
    context.fillStyle = view.colour(shape.fill);
    context.fill();
  }
  context.stroke();
}

function paintScene(canvas, view, frame, withForces) {
  const { context, width, height } = blank(canvas);
  const toPixels = sceneMap(view.box, width, height);
  const size = Math.min(1.3 * TEXT_SIZE, Math.max(12, width / 28), height / 13);
  const layers = [[view.shapes, false], [view.ghosts, true], [withForces ? view.forces : [], false]];
  for (const [shapes, ghost] of layers) {
    for (const shape of shapes) {
      context.globalAlpha = view.at(shape.opacity, frame) * (ghost ? 0.4 : 1);
      if (shape.text) paintLabel(context, view, shape, frame, toPixels, size, shapes === view.forces);
      else paintPath(context, view, shape, frame, toPixels, ghost);
    }
  }
}

/** The axes' rectangle on a canvas, and the map from a plot's data into it. */
function plotMap(view, plot, width, height) {
  const [left, bottom, wide, tall] = view.frame;
  const [alongX, alongY] = ["x", "y"].map((axis, i) => {
    const warp = plot.log.includes(axis) ? Math.log : (value) => value;
    const [low, high] = plot.limits[i].map(warp);
    // A canvas drops a path that runs absurdly far off its edge.
    return (value) => Math.max(-1e3, Math.min(1e3, (warp(value) - low) / (high - low)));
  });
  return {
    rectangle: [left * width, (1 - bottom - tall) * height, wide * width, tall * height],
    toPixels: (x, y) => [(left + wide * alongX(x)) * width, (1 - bottom - tall * alongY(y)) * height],
  };
}

function paintDot(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** Write on the baseline y, with the share `before` of the text to the left of x. */
function paintTitle(context, view, text, [x, y], size, before) {
  if (!view.texts[text]) return;
  const [left, right] = view.texts[text].box;
  const scale = Math.min(size, (0.96 * context.canvas.clientWidth) / (right - left));
  context.save();
  context.translate(x - scale * (left + before * (right - left)), y);
  context.scale(scale, -scale);
  context.fill(view.outline(text));
  context.restore();
}

function paintAxes(context, view, plot, width, height) {
  const { rectangle: [left, top, wide, tall], toPixels } = plotMap(view, plot, width, height);
  const [bottom, size] = [top + tall, width / 22];
  const line = (points, alpha = 1) => {
    context.globalAlpha = alpha;
    trace(context, points);
    context.stroke();
    context.globalAlpha = 1;
  };
  context.strokeStyle = context.fillStyle = view.colour("ink");
  context.lineWidth = 1;
  context.font = `${0.76 * size}px system-ui, sans-serif`;
  context.textAlign = "center";
  for (const [value, text] of plot.ticks[0]) {
    const [x] = toPixels(value, 1);
    line([[x, top], [x, bottom]], 0.13);
    line([[x, bottom], [x, bottom + size / 4]]);
    context.fillText(text, x, bottom + 1.1 * size);
  }
  context.textAlign = "right";
  for (const [value, text] of plot.ticks[1]) {
    const [, y] = toPixels(1, value);
    line([[left, y], [left + wide, y]], 0.13);
    line([[left, y], [left - size / 4, y]]);
    context.fillText(text, left - 0.45 * size, y + 0.27 * size, left - 0.45 * size);
  }
  line([[left, top], [left, bottom], [left + wide, bottom]]);
  paintTitle(context, view, plot.labels[0], [left + wide / 2, bottom + 2.1 * size], size, 0.5);
  paintTitle(context, view, plot.labels[1], [0.03 * width, top - 0.7 * size], size, 0);
}

function paintCurves(canvas, view, plot) {
  const { context, width, height } = blank(canvas);
  paintAxes(context, view, plot, width, height);
  const { rectangle: [x, y, wide, tall], toPixels } = plotMap(view, plot, width, height);
  context.save();
  context.beginPath();
  context.rect(x - 3, y - 3, wide + 6, tall + 6);
  context.clip();
  for (const [curves, alpha] of [[plot.ghosts, 0.3], [plot.curves, 1]]) {
    context.globalAlpha = alpha;
    for (const curve of curves) {
      const [role, dashes, thickness] = curve.style;
      const ys = view.array(curve.y);
      const points = Array.from(view.array(curve.x), (value, i) => toPixels(value, ys[i]));
      context.strokeStyle = context.fillStyle = view.colour(role);
      context.lineWidth = thickness;
      context.setLineDash(dashes.map((dash) => dash * thickness));
      trace(context, points);
      context.stroke();
      if (curve.dots) points.forEach((point) => paintDot(context, point, 4));
    }
  }
  context.restore();
}

function paintCursor(canvas, view, plot, frame, time) {
  const { context, width, height } = blank(canvas);
  const { rectangle: [, top, , tall], toPixels } = plotMap(view, plot, width, height);
  if (plot.timed) {
    const [x] = toPixels(time, 1);
    context.strokeStyle = view.colour("faint");
    trace(context, [[x, top], [x, top + tall]]);
    context.stroke();
  }
  for (const curve of plot.curves.filter((each) => each.rides)) {
    const point = toPixels(view.at(curve.x, frame), view.at(curve.y, frame));
    context.fillStyle = view.colour(curve.style[0]);
    if (Math.abs(point[1] - top - tall / 2) <= tall / 2 + 3) paintDot(context, point, 5.5);
  }
}
