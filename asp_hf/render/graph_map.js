// Draws the graph on a canvas, and says what lies at a point.

// Scales are in pixels to a unit of the layout.
const COMFORTABLE_SCALE = 75;
const LARGEST_SCALE = 400;
const BEND = 26;
const LOOP = 30;
const ARROW = 8;
const FADED = 0.15;

const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
/** The point of the layout that is in the middle of the map. */
const camera = { x: 0, y: 0, scale: 1 };
/** `lit` is what a choice or a search has brought forward, or null. */
let colours, labels, lit, frame;

function prepareMap() {
  const bundles = new Map();
  for (const edge of edges) {
    const ends = [edge.head.rank, edge.tail.rank].sort((a, b) => a - b).join();
    bundles.set(ends, [...(bundles.get(ends) ?? []), edge]);
  }
  // Edges between the same two nodes fan out.
  for (const bundle of bundles.values()) {
    bundle.forEach((edge, index) => {
      const way = Math.sign(edge.tail.rank - edge.head.rank);
      edge.bend = way ? way * (index - (bundle.length - 1) / 2) : index;
    });
  }
  readColours();
}

function readColours() {
  const style = getComputedStyle(document.body);
  colours = Object.fromEntries(["card", "text", "quiet"].map((name) => [name, style.getPropertyValue(`--${name}`)]));
  colours.types = new Map(typeBoxes("node").map((box) => [box, getComputedStyle(box).accentColor]));
}

/** The camera that shows these nodes as large as is comfortable. */
function cameraFor(shown) {
  const [[x, width], [y, height]] = ["x", "y"].map((axis) => {
    const values = Float64Array.from(shown, (node) => node[axis]).sort();
    return [(values[0] + values.at(-1)) / 2, values.at(-1) - values[0]];
  });
  const room = { x: Math.max(canvas.clientWidth - 130, 50), y: Math.max(canvas.clientHeight - 130, 50) };
  return { x, y, scale: Math.min(COMFORTABLE_SCALE, room.x / width, room.y / height) };
}

function fit(shown = state.nodes) {
  if (shown.length) Object.assign(camera, cameraFor(shown));
  redraw();
}

function pan(dx, dy) {
  camera.x -= dx / camera.scale;
  camera.y -= dy / camera.scale;
  redraw();
}

/** Zoom so that the point `at` of the canvas stays where it is. */
function zoom(factor, at = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }) {
  const [dx, dy] = [at.x - canvas.clientWidth / 2, at.y - canvas.clientHeight / 2];
  pan(-dx, -dy);
  camera.scale = Math.max(cameraFor(nodes).scale / 2, Math.min(camera.scale * factor, LARGEST_SCALE));
  pan(dx, dy);
}

function redraw() {
  frame ??= requestAnimationFrame(() => {
    frame = null;
    draw();
  });
}

function draw() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { fillStyle: colours.card }).fillRect(0, 0, width, height);
  project(width, height);
  lit = state.chosen ? surroundingsOf(state.chosen) : state.found && new Set(state.found);
  const isLit = (item) => !lit || lit.has(item) || item === state.pointedAt;
  const [seenNodes, seenEdges] = [state.nodes, state.edges].map((items) => items.filter((item) => item.isSeen));
  // The more edges there are, the paler each, or they would merge into one blot.
  const ink = Math.max(0.22, Math.min(0.8, 12 / Math.sqrt(seenEdges.length)));
  for (const edge of seenEdges) if (!isLit(edge)) drawEdge(edge, ink * FADED * 2);
  for (const node of seenNodes) if (!isLit(node)) drawNode(node, FADED);
  for (const edge of seenEdges) if (isLit(edge)) drawEdge(edge, lit || isMarked(edge) ? 1 : ink);
  for (const node of seenNodes.toReversed()) if (isLit(node)) drawNode(node, 1);
  // Pointing moves no name, or one could slip from under the pointer.
  const isNamed = (item) => !lit || lit.has(item);
  labels = placeLabels(seenNodes.filter(isNamed), seenEdges.filter(isNamed), width, height);
  labels.forEach(drawLabel);
}

const isMarked = (item) => item === state.chosen || item === state.pointedAt;

/** Find where everything is on the canvas, and whether it can be seen. */
function project(width, height) {
  const size = Math.min(1, Math.sqrt(camera.scale / COMFORTABLE_SCALE));
  const crosses = (a, b, limit) => Math.max(a, b) > -BEND && Math.min(a, b) < limit + BEND;
  const isSeen = (a, b) => crosses(a.x, b.x, width) && crosses(a.y, b.y, height);
  for (const node of state.nodes) {
    node.at = { x: (node.x - camera.x) * camera.scale + width / 2, y: (node.y - camera.y) * camera.scale + height / 2 };
    node.radius = Math.max(1.5, size * Math.min(20, 5 + 1.6 * Math.sqrt(node.edges.length)));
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
  const thickness = (1 + Math.log2(Math.max(edge.weight ?? 1, 1)) / 2) * Math.min(1, camera.scale / 30);
  pen.globalAlpha = opacity;
  pen.strokeStyle = pen.fillStyle = isMarked(edge) ? colours.text : colours.quiet;
  pen.lineWidth = Math.max(thickness, 0.8) + (isMarked(edge) ? 1.5 : 0);
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  if (edge.bend || edge.head === edge.tail) pen.bezierCurveTo(first.x, first.y, second.x, second.y, to.x, to.y);
  else pen.lineTo(to.x, to.y);
  pen.stroke();
  const length = Math.min(ARROW, opacity === 1 ? ARROW : camera.scale / 4);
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
  pen.fillStyle = colours.types.get(node.box);
  pen.beginPath();
  pen.arc(node.at.x, node.at.y, node.radius, 0, 2 * Math.PI);
  pen.fill();
  if (!isMarked(node)) return;
  Object.assign(pen, { strokeStyle: colours.text, lineWidth: 2 }).stroke();
}

/** The node or edge at a point of the canvas, or within `reach` of it. What is lit comes before what is faded. */
function itemAt(point, reach) {
  const nearest = (items, gapTo, limit) => {
    let best = null;
    for (const item of items) {
      const gap = item.isSeen ? gapTo(item) : Infinity;
      if (gap < limit) [best, limit] = [item, gap];
    }
    return best;
  };
  const gapToNode = (node) => distance(point, node.at) - node.radius;
  const among = (isWanted) =>
    nearest(state.nodes.filter(isWanted), gapToNode, reach / 2) ??
    nearest(state.edges.filter(isWanted), (edge) => gapToEdge(point, edge), reach);
  const label = labels?.find(({ box }) => overlap(box, boxAround(point.x, point.y, 0, 0)));
  return label?.item ?? (lit && among((item) => lit.has(item))) ?? among(isShown);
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
