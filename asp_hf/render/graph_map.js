// Draws the graph on a canvas, and says what lies at a point.

// Scales are in pixels to a unit of the layout.
const COMFORTABLE_SCALE = 60;
const OPENING_SCALE = 100;
const LARGEST_SCALE = 400;
const MOST_STRETCH = 1.7;
const MARGIN = { x: 52, y: 40 };
const BEND = 26;
const LOOP = 30;
const ARROW = 8;
const FADED = 0.15;
const DASHES = { solid: [], dashed: [8, 4], dotted: [2, 3] };
const PAPER = { width: 900, height: 950, density: 3, card: "#fff", text: "#000" };

const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
/** `x` and `y` are the point of the layout in the middle of the map. `stretch` widens the layout and flattens it. */
const camera = { x: 0, y: 0, scale: 1, stretch: 1 };
/** `surface` is what is drawn on: the screen or paper. `lit` is what a choice or a search brings forward, or null. */
let surface, lit, frame;

function prepareMap() {
  const bundles = Map.groupBy(edges, (edge) => [edge.head.number, edge.tail.number].sort().join());
  // Edges between the same two nodes fan out.
  for (const bundle of bundles.values()) {
    bundle.forEach((edge, index) => {
      const way = Math.sign(edge.tail.number - edge.head.number);
      edge.bend = way ? way * (index - (bundle.length - 1) / 2) : index;
    });
  }
  // The map takes each type's look from its box in the legend.
  for (const box of [...typeBoxes("node"), ...typeBoxes("edge")]) {
    const { color, borderTopStyle } = getComputedStyle(box);
    Object.assign(box, { colour: color, dashes: DASHES[borderTopStyle] });
  }
  const sizeOf = (node) => Math.max(node.mentions.length, isNetwork ? 0 : node.edges.length);
  const largest = nodes.reduce((most, node) => Math.max(most, sizeOf(node)), 30);
  for (const node of nodes) node.size = Math.max(5, 3 + 15 * Math.sqrt(sizeOf(node) / largest));
}

function screenSurface() {
  const style = getComputedStyle(document.body);
  const [card, text] = ["--card", "--text"].map((name) => style.getPropertyValue(name));
  return { width: canvas.clientWidth, height: canvas.clientHeight, density: devicePixelRatio, card, text };
}

/** The camera that spreads these nodes over the map. */
function cameraFor(shown) {
  const [[x, across], [y, down]] = Object.entries({ x: surface.width, y: surface.height }).map(([axis, room]) => {
    const values = Float64Array.from(shown, (node) => node[axis]).sort();
    const scale = Math.max(room - 2 * MARGIN[axis], 50) / (values.at(-1) - values[0]);
    return [(values[0] + values.at(-1)) / 2, Math.min(scale, OPENING_SCALE)];
  });
  const stretch = Math.max(1 / MOST_STRETCH, Math.min(Math.sqrt(across / down), MOST_STRETCH));
  return { x, y, stretch, scale: Math.min(across / stretch, down * stretch) };
}

function fit(shown = state.nodes) {
  if (shown.length) Object.assign(camera, cameraFor(shown));
  forgetLabels();
  redraw();
}

function pan(dx, dy) {
  camera.x -= dx / camera.scale / camera.stretch;
  camera.y -= (dy / camera.scale) * camera.stretch;
  redraw();
}

/** Zoom so that the point `at` of the canvas stays where it is. */
function zoom(factor, at = { x: surface.width / 2, y: surface.height / 2 }) {
  const [dx, dy] = [at.x - surface.width / 2, at.y - surface.height / 2];
  pan(-dx, -dy);
  camera.scale = Math.max(cameraFor(nodes).scale / 2, Math.min(camera.scale * factor, LARGEST_SCALE));
  pan(dx, dy);
  if (factor < 1) forgetLabels();
}

function redraw() {
  frame ??= requestAnimationFrame(() => {
    frame = null;
    draw();
  });
}

function draw() {
  const { width, height, density } = surface;
  Object.assign(canvas, { width: width * density, height: height * density });
  pen.scale(density, density);
  Object.assign(pen, { fillStyle: surface.card }).fillRect(0, 0, width, height);
  project();
  lit = state.chosen ? surroundingsOf(state.chosen) : state.found && new Set(state.found);
  const isLit = (item) => !lit || lit.has(item) || item === state.pointedAt;
  const [seenNodes, seenEdges] = [state.nodes, state.edges].map((items) => items.filter((item) => item.isSeen));
  // The more edges there are, the paler each, or they would merge into one blot.
  const ink = Math.max(0.3, Math.min(0.9, (isNetwork ? 6 : 14) / Math.sqrt(seenEdges.length)));
  for (const edge of seenEdges) if (!isLit(edge)) drawEdge(edge, ink * FADED);
  for (const edge of seenEdges) if (isLit(edge)) drawEdge(edge, lit || isMarked(edge) ? 1 : ink);
  drawLabels(placeLabels(seenNodes, seenEdges));
  for (const node of seenNodes) drawNode(node, isLit(node) ? 1 : FADED);
}

const isMarked = (item) => item === state.chosen || item === state.pointedAt;

/** Find where everything is on the canvas, and whether it can be seen. */
function project() {
  const { width, height } = surface;
  const size = Math.min(1, Math.sqrt(camera.scale / COMFORTABLE_SCALE));
  const crosses = (a, b, limit) => Math.max(a, b) > -BEND && Math.min(a, b) < limit + BEND;
  const isSeen = (a, b) => crosses(a.x, b.x, width) && crosses(a.y, b.y, height);
  for (const node of state.nodes) {
    node.at = {
      x: (node.x - camera.x) * camera.scale * camera.stretch + width / 2,
      y: ((node.y - camera.y) * camera.scale) / camera.stretch + height / 2,
    };
    node.radius = Math.max(1.5, size * node.size);
    node.isSeen = isSeen(node.at, node.at);
  }
  for (const edge of state.edges) {
    edge.curve = curveOf(edge, size);
    edge.isSeen = isSeen(edge.head.at, edge.tail.at);
  }
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

/** The four points of a cubic curve, from the rim of the head to the rim of the tail. */
function curveOf({ head, tail, bend }, size) {
  const [from, to] = [head.at, tail.at];
  const span = distance(from, to) || 1;
  const aside = (point) => ({
    x: point.x + ((from.y - to.y) / span) * bend * BEND * size,
    y: point.y + ((to.x - from.x) / span) * bend * BEND * size,
  });
  const loop = head.radius + (bend + 1) * LOOP * size;
  const controls =
    head === tail
      ? [-1, 1].map((side) => ({ x: from.x + side * loop * 0.7, y: from.y - loop }))
      : [1 / 3, 2 / 3].map((share) => aside(between(from, to, share)));
  const rim = (node, control) => between(node.at, control, Math.min(1, (node.radius + 1) / distance(node.at, control)));
  return [rim(head, controls[0]), ...controls, rim(tail, controls[1])];
}

function pointOn(points, share) {
  if (points.length === 1) return points[0];
  return pointOn(
    points.slice(1).map((point, index) => between(points[index], point, share)),
    share,
  );
}

function drawEdge(edge, opacity) {
  const [from, first, second, to] = edge.curve;
  const thickness = ((isNetwork ? 0.8 : 1.6) + Math.log2(Math.max(edge.weight ?? 1, 1)) * 0.8) * Math.min(1, camera.scale / 15);
  pen.globalAlpha = opacity;
  pen.strokeStyle = pen.fillStyle = edge.box.colour;
  pen.setLineDash(edge.box.dashes);
  pen.lineWidth = Math.max(thickness, 0.8) + (isMarked(edge) ? 2 : 0);
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  if (edge.bend || edge.head === edge.tail) pen.bezierCurveTo(first.x, first.y, second.x, second.y, to.x, to.y);
  else pen.lineTo(to.x, to.y);
  pen.stroke();
  pen.setLineDash([]);
  const length = Math.min(ARROW, opacity === 1 ? ARROW : camera.scale / 2.5);
  if (edge.symmetric || length < ARROW / 2) return;
  const angle = Math.atan2(second.y - edge.tail.at.y, second.x - edge.tail.at.x);
  pen.beginPath();
  pen.moveTo(to.x, to.y);
  for (const turn of [-0.4, 0.4])
    pen.lineTo(to.x + length * Math.cos(angle + turn), to.y + length * Math.sin(angle + turn));
  pen.fill();
}

function drawNode(node, opacity) {
  pen.globalAlpha = opacity;
  pen.fillStyle = node.box.colour;
  pen.beginPath();
  pen.arc(node.at.x, node.at.y, node.radius, 0, 2 * Math.PI);
  pen.fill();
  if (!isMarked(node)) return;
  Object.assign(pen, { strokeStyle: surface.text, lineWidth: 2 }).stroke();
}

/** What is at a point of the canvas, or within `reach` of it: a dot, else a label, else first what is lit. */
function itemAt(point, reach) {
  const nearest = (items, gapTo, limit) => {
    let best = null;
    for (const item of items) {
      const gap = item.isSeen ? gapTo(item) : Infinity;
      if (gap < limit) [best, limit] = [item, gap];
    }
    return best;
  };
  const among = (isWanted) =>
    nearest(state.nodes.filter(isWanted), (node) => distance(point, node.at) - node.radius, reach / 2) ??
    nearest(state.edges.filter(isWanted), (edge) => gapToEdge(point, edge), reach);
  const dot = nearest(state.nodes, (node) => distance(point, node.at) / node.radius, 1);
  return dot ?? labelAt(point)?.item ?? (lit && among((item) => lit.has(item))) ?? among(isShown);
}

function gapToEdge(point, { curve, bend, head, tail }) {
  const isStraight = !bend && head !== tail;
  const corners = isStraight
    ? [curve[0], curve[3]]
    : [0, 0.15, 0.3, 0.5, 0.7, 0.85, 1].map((share) => pointOn(curve, share));
  const gaps = corners.slice(1).map((to, index) => {
    const from = corners[index];
    const along =
      ((point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y)) / distance(from, to) ** 2;
    return distance(point, between(from, to, Math.max(0, Math.min(along || 0, 1))));
  });
  return Math.min(...gaps);
}
