// The names and types on the map. They keep their size at any zoom, and appear only where there is room.

const NODE_FONT = "500 12px";
const EDGE_FONT = "400 11px";
const LABEL_HEIGHT = 15;
const WIDEST_LABEL = 170;
const SPECK = 4;
const CELL = 48;
const CROWD = 60;
const SIDES = [
  { x: 0, y: 1 },
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: -1, y: 0 },
];

const boxAround = (x, y, width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** What is left of the canvas. Taken boxes are filed under the cells of a grid, so that few need comparing. */
class FreeSpace {
  constructor(width, height) {
    Object.assign(this, { width, height, cells: new Map() });
  }

  has(box) {
    const isInside = box.x >= 0 && box.y >= 0 && box.x + box.width <= this.width && box.y + box.height <= this.height;
    return isInside && !this.cellsOf(box).some((cell) => cell.some((taken) => overlap(box, taken)));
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

/** Give each name, then each edge's type, the first of its places that is free. The more important choose first. */
function placeLabels(litNodes, litEdges, width, height) {
  const space = new FreeSpace(width, height);
  // Specks may be written over, or a large graph would have no names at all.
  for (const { at, radius } of litNodes) if (radius > SPECK) space.take(boxAround(at.x, at.y, radius * 2, radius * 2));
  // Far out, a name claims more room than it needs, so that the graph shows between the names.
  const air = litNodes.length > CROWD ? Math.max(0, 30 - 1.5 * camera.scale) : 0;
  const place = (item, spots) => {
    const boxes = spots.map(({ x, y }) => boxAround(x, y, labelOf(item).width, LABEL_HEIGHT));
    const index = boxes.findIndex((box) => space.has(box));
    if (index < 0) return [];
    space.take(boxAround(spots[index].x, spots[index].y, item.label.width + 2 * air, LABEL_HEIGHT + 2 * air));
    return [{ item, box: boxes[index] }];
  };
  const chosenFirst = (items) => items.toSorted((a, b) => (b === state.chosen) - (a === state.chosen));
  const names = chosenFirst(litNodes).flatMap((node) => place(node, spotsForName(node)));
  // Types are worth reading only once most nodes are named, and not in a character network, which has just one.
  const isCharacterNetwork = typeBoxes("edge").length === 1 && edges[0].weight !== undefined;
  const showsTypes = names.length > 0.6 * litNodes.length && !isCharacterNetwork;
  const typed = chosenFirst(litEdges.filter((edge) => showsTypes || isMarked(edge)));
  return [...names, ...typed.flatMap((edge) => place(edge, spotsForType(edge)))];
}

/** Below, above, right and left of a node, but first on the sides where a name hides fewest edges. */
function spotsForName(node) {
  node.sides ??= SIDES.toSorted((a, b) => edgesTowards(node, a) - edgesTowards(node, b));
  const [across, down] = [node.radius + labelOf(node).width / 2 + 1, node.radius + LABEL_HEIGHT / 2 + 1];
  return node.sides.map(({ x, y }) => ({ x: node.at.x + x * across, y: node.at.y + y * down }));
}

function edgesTowards(node, side) {
  const others = node.edges.map((edge) => (edge.head === node ? edge.tail : edge.head));
  const cosine = (other) => ((other.x - node.x) * side.x + (other.y - node.y) * side.y) / distance(other, node);
  // A name beside a node is long, and takes room that its neighbours need.
  return others.filter((other) => cosine(other) > 0.3).length + Math.abs(side.x) * 1.5;
}

/** A type sits on its edge, if that leaves the arrow in sight. */
function spotsForType(edge) {
  const tip = boxAround(edge.curve[3].x, edge.curve[3].y, 2 * ARROW, 2 * ARROW);
  const spots = [0.5, 0.35, 0.65].map((share) => pointOn(edge.curve, share));
  return spots.filter(({ x, y }) => !overlap(tip, boxAround(x, y, labelOf(edge).width, LABEL_HEIGHT)));
}

function labelOf(item) {
  if (!item.label) {
    const font = isEdge(item) ? EDGE_FONT : NODE_FONT;
    const text = shortened(item.name ?? item.type, font, WIDEST_LABEL);
    item.label = { text, font, width: widthOf(text, font) + 6 };
  }
  return item.label;
}

function drawLabel({ item, box }) {
  const writing = [item.label.text, box.x + box.width / 2, box.y + box.height / 2];
  Object.assign(pen, { font: `${item.label.font} ${FONT_FAMILY}`, textAlign: "center", textBaseline: "middle" });
  // A rim in the colour of the ground keeps the letters clear of the edges behind them.
  Object.assign(pen, { globalAlpha: 1, strokeStyle: colours.card, lineWidth: 5, lineJoin: "round" });
  pen.strokeText(...writing);
  pen.fillStyle = isEdge(item) && !isMarked(item) ? colours.quiet : colours.text;
  pen.fillText(...writing);
}
