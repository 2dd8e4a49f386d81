// The names and types on the map. They keep their size at any zoom, and never cover a node or each other.

const NODE_FONT = "500 12px";
const HUB_FONT = "700 12px";
const EDGE_FONT = "400 11px";
const LINE_HEIGHT = 13;
const LINE_WIDTH = 92;
const WIDEST_LINE = 150;
const MOST_LINES = 3;
const CLEARANCE = 7;
const CELL = 32;
const CROWD = 200;
const HUBS = 10;
const HUB_SIZE = 11;
const directions = (count) =>
  Array.from({ length: count }, (_, step) => (2 * Math.PI * step) / count).map((angle) => ({
    x: Math.sin(angle),
    y: Math.cos(angle),
  }));
const SIDES = directions(12);
/** What must be named, but has no room beside it, gets a framed label at the end of a line of one of these lengths. */
const CALLOUTS = [14, 24, 36, 50, 70, 95, 125, 160, 200, 250, 300].flatMap((gap) =>
  directions(24).map((side) => ({ side, gap })),
);
const SHORT_CALLOUTS = CALLOUTS.filter(({ gap }) => gap < 40);

/** The labels of the last frame, by their node or edge. Each keeps its place while the reader pans and zooms in. */
let labels = new Map();
const forgetLabels = () => labels.clear();
const labelAt = ({ x, y }) =>
  [...labels.values()].find(({ boxes }) => boxes.some((box) => overlap(box, boxAround(x, y, 0, 0))));

const boxAround = (x, y, width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** What is left of the canvas. Taken boxes are filed under the cells of a grid, so that few need comparing. */
class FreeSpace {
  constructor(width, height) {
    Object.assign(this, { width, height, cells: new Map() });
  }

  has(box, mayEnter) {
    const isInside = box.x >= 0 && box.y >= 0 && box.x + box.width <= this.width && box.y + box.height <= this.height;
    const isInWay = (taken) => overlap(box, taken) && !mayEnter(taken);
    return isInside && !this.cellsOf(box).some((cell) => cell.some(isInWay));
  }

  take(box) {
    for (const cell of this.cellsOf(box)) cell.push(box);
  }

  cellsOf({ x, y, width, height }) {
    const found = [];
    for (let column = Math.floor(x / CELL); column * CELL < x + width; column++) {
      for (let row = Math.floor(y / CELL); row * CELL < y + height; row++) {
        const key = column * 1000 + row;
        found.push(this.cells.get(key) ?? this.cells.set(key, []).get(key));
      }
    }
    return found;
  }
}

function placeLabels(seenNodes, seenEdges) {
  const [space, before] = [new FreeSpace(surface.width, surface.height), labels];
  labels = new Map();
  for (const node of seenNodes) {
    const square = (radius) => boxAround(node.at.x, node.at.y, 2 * radius, 2 * radius);
    space.take(square(node.radius + 0.5));
    // A label without a frame that stood close to another node would be read as its name.
    space.take({ ...square(node.radius + Math.min(1.5 * node.radius, CLEARANCE)), around: node });
  }
  // Pointing moves no label, or one could slip from under the pointer.
  const [named, typed] = [seenNodes, isNetwork ? [] : seenEdges].map((items) =>
    items.filter((item) => !lit || lit.has(item)),
  );
  // Far out, a name claims more room than it needs, so that the graph shows between the names.
  const air = named.length > CROWD ? Math.max(0, 24 - camera.scale) : 0;
  const place = (item, spots) => {
    for (const spot of labels.has(item) ? [] : spots) {
      const label = layOut(item, spot);
      const mayEnter = (taken) => taken.around && (taken.around === item || spot.gap);
      if (!label?.boxes.every((box) => space.has(box, mayEnter))) continue;
      for (const box of label.boxes) space.take(box);
      return labels.set(item, label);
    }
  };
  const isKept = (item) => before.has(item) && !before.get(item).spot.gap;
  const chosen = state.chosen?.isSeen ? [state.chosen] : [];
  const hubs = named.slice(0, HUBS).filter((node) => lit || node.links.length > 2);
  for (const item of [...named, ...typed].filter(isKept)) place(item, [before.get(item).spot]);
  for (const item of [...chosen, ...hubs]) place(item, [...spotsFor(item), ...CALLOUTS]);
  for (const node of named) if (before.has(node)) place(node, [...spotsFor(node), ...SHORT_CALLOUTS]);
  for (const node of named) if (!air || isAloneWithin(node, 4 * air)) place(node, spotsFor(node));
  if (!air) for (const edge of typed) place(edge, spotsFor(edge));
  return [...labels.values()];
}

function isAloneWithin(node, room) {
  for (const { item } of labels.values()) if (item.at && distance(item.at, node.at) < room) return false;
  return true;
}

/** A type lies along its edge. A name stands beside its node, first on the sides where it hides fewest edges. */
function spotsFor(item) {
  if (isEdge(item)) return [0.5, 0.6, 0.4, 0.7, 0.3].map((share) => ({ share }));
  const others = item.edges.map((edge) => (edge.head === item ? edge.tail : edge.head));
  const cosine = (other, { x, y }) => ((other.x - item.x) * x + (other.y - item.y) * y) / distance(other, item) || 0;
  // One edge straight through the name, whose arrow it would hide, is worse than several that pass near it.
  const hidden = (other, side) => Math.max(0, cosine(other, side) + 0.2) ** 4;
  const cost = (side) => others.reduce((sum, other) => sum + hidden(other, side), Math.abs(side.x) / 4);
  return (item.spots ??= SIDES.map((side) => ({ side, gap: 0, cost: cost(side) })).sort((a, b) => a.cost - b.cost));
}

/** Where a label would stand at one of its spots, and the boxes that it would cover. */
function layOut(item, spot) {
  const { width, height } = writingOf(item);
  if (spot.share) return alongEdge(item, spot, width);
  const from = item.at ?? pointOn(item.curve, 0.5);
  const { side, gap } = spot;
  if (from.x < 0 || from.y < 0 || from.x > surface.width || from.y > surface.height) return null;
  const reach = (item.radius ?? 0) + 1 + gap;
  // The label's edge or corner touches the square around the dot.
  const longer = Math.max(Math.abs(side.x), Math.abs(side.y));
  const [across, down] = [side.x, side.y].map((part) => (gap ? part : part / longer));
  const x = from.x + across * reach + (side.x / longer) * (width / 2);
  const y = from.y + down * reach + (side.y / longer) * (height / 2);
  return { item, spot, x, y, from, angle: 0, boxes: [boxAround(x, y, width, height)] };
}

/** Slanted writing is covered by a chain of squares. It must leave the arrow in sight. */
function alongEdge(edge, spot, width) {
  const { x, y } = pointOn(edge.curve, spot.share);
  const [from, to] = [edge.curve[0], edge.curve[3]];
  const isLoop = edge.head === edge.tail;
  if (!isLoop && (distance({ x, y }, from) < width / 2 || distance({ x, y }, to) < width / 2 + ARROW)) return null;
  const angle = Math.atan((to.y - from.y) / (to.x - from.x)) || 0;
  const side = LINE_HEIGHT - 3;
  const count = Math.ceil(width / side) + 1;
  const boxes = Array.from({ length: count }, (_, step) => (step / (count - 1) - 0.5) * (width - side)).map((along) =>
    boxAround(x + along * Math.cos(angle), y + along * Math.sin(angle), side, side),
  );
  return { item: edge, spot, x, y, angle, boxes };
}

function writingOf(item) {
  if (!item.writing) {
    const font = isEdge(item) ? EDGE_FONT : item.size > HUB_SIZE ? HUB_FONT : NODE_FONT;
    const whole = isEdge(item) ? [item.type] : inLines(item.name);
    const lines = whole.map((line) => shortened(line, font, WIDEST_LINE));
    const width = Math.max(...lines.map((line) => widthOf(line, font))) + 6;
    item.writing = { lines, font, width, height: lines.length * LINE_HEIGHT + 1 };
  }
  return item.writing;
}

function inLines(name) {
  const lines = [];
  const room = Math.min(WIDEST_LINE - 20, Math.max(LINE_WIDTH, widthOf(name, NODE_FONT) / 2.2));
  for (const word of name.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    const fits = lines.length && widthOf(longer, NODE_FONT) <= room + (word.length < 4 ? 20 : 0);
    if (fits || lines.length === MOST_LINES) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

function drawLabels(placed) {
  Object.assign(pen, { globalAlpha: 1, strokeStyle: surface.text, fillStyle: surface.card, lineWidth: 0.8 });
  pen.beginPath();
  for (const { from, x, y } of placed.filter(({ spot }) => spot.gap)) {
    pen.moveTo(from.x, from.y);
    pen.lineTo(x, y);
  }
  pen.stroke();
  placed.forEach(drawLabel);
}

function drawLabel({ item, spot, x, y, angle }) {
  const { lines, font, width, height } = item.writing;
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.beginPath();
  if (spot.gap) pen.roundRect(-width / 2, -height / 2, width, height, 3);
  else if (spot.share) pen.rect(-width / 2, -3, width, 6);
  pen.fill();
  if (spot.gap) pen.stroke();
  // The lines of a name keep to the side where its node is.
  const way = spot.side && !spot.gap && Math.abs(spot.side.x) > 0.8 ? Math.sign(spot.side.x) : 0;
  const [textAlign, start] = [["right", "center", "left"][way + 1], -way * (width / 2 - 3)];
  Object.assign(pen, { font: `${font} ${FONT_FAMILY}`, textAlign, textBaseline: "middle" });
  // A rim in the colour of the ground keeps the letters clear of the edges behind them.
  Object.assign(pen, { strokeStyle: surface.card, lineWidth: 4, lineJoin: "round" });
  pen.fillStyle = isEdge(item) ? `color-mix(in oklab, ${item.box.colour} 70%, ${surface.text})` : surface.text;
  const down = (row) => (row - (lines.length - 1) / 2) * LINE_HEIGHT + 0.5;
  if (!spot.gap) lines.forEach((line, row) => pen.strokeText(line, start, down(row)));
  lines.forEach((line, row) => pen.fillText(line, start, down(row)));
  pen.restore();
}
