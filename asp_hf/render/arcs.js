// Draws an article's relations above its text, wherever the browser has broken the lines.
//
// An arc has two ends, one on each argument. On one line they share a horizontal run. On different lines each has
// a run to the right margin, where a vertical joins them. Runs that overlap are stacked in lanes.

const LANE_HEIGHT = 18;
const CLEARANCE = 5;
const CORNER = 6;
const NARROWEST_ARC = 16;
const LABEL_HEIGHT = 12;
const LABEL_CHARACTER_WIDTH = 6.3;
const MARGIN_TRACKS = 6;
const TRACK_WIDTH = 4;

function drawArcs(article) {
  const sheet = article.querySelector(".sheet");
  const arcs = [...article.querySelectorAll("button[data-head]")].map((note) => ({ note }));
  const lines = findLines(sheet);
  const endOn = (index) => {
    const mark = sheet.querySelector(`mark[data-mark="${index}"]`);
    const box = boxOf(mark, sheet);
    return { mark, box, x: box.left + box.width / 2, line: lines.find((line) => isOn(line, box)) };
  };
  for (const arc of arcs) arc.ends = [endOn(arc.note.dataset.head), endOn(arc.note.dataset.tail)];

  chooseTracks(arcs, sheet.clientWidth);
  spreadEnds(arcs);
  for (const arc of arcs) partEnds(arc);
  for (const arc of arcs) planRuns(arc, sheet.clientWidth);
  for (const line of lines) stackRuns(line.runs);
  makeRoom(arcs.flatMap((arc) => arc.ends), sheet);

  // Low arcs are painted last, so that the legs of higher ones pass behind their labels.
  arcs.sort((a, b) => b.label.run.lane - a.label.run.lane);
  sheet.querySelector("svg")?.remove();
  sheet.append(svg("svg", { "aria-hidden": true }, ...arcs.map(paintArc)));
}

/** The boxes of a mark, one for each line that it is on, measured from the sheet's corner. */
function boxesOf(mark, sheet) {
  const origin = sheet.getBoundingClientRect();
  return [...mark.getClientRects()].map(
    (box) => new DOMRect(box.x - origin.x, box.y - origin.y, box.width, box.height),
  );
}

const boxOf = (mark, sheet) => boxesOf(mark, sheet)[0];
const middleOf = (box) => box.top + box.height / 2;
const isOn = (line, box) => Math.abs(line.middle - middleOf(box)) < LANE_HEIGHT / 2;

/** The lines that hold marks; `reach` is how far the tallest mark rises above a line's middle. */
function findLines(sheet) {
  const lines = [];
  for (const box of [...sheet.querySelectorAll("mark")].flatMap((mark) => boxesOf(mark, sheet))) {
    const line = lines.findLast((line) => isOn(line, box));
    if (line) line.reach = Math.max(line.reach, box.height / 2);
    else lines.push({ middle: middleOf(box), reach: box.height / 2, runs: [] });
  }
  return lines;
}

function chooseTracks(arcs, width) {
  const betweenLines = arcs.filter(({ ends: [head, tail] }) => head.line !== tail.line);
  betweenLines.forEach((arc, index) => (arc.track = width - 2 * TRACK_WIDTH + (index % MARGIN_TRACKS) * TRACK_WIDTH));
}

/** Give the ends that share a mark places of their own, ordered so that their arcs nest instead of crossing. */
function spreadEnds(arcs) {
  const byMark = new Map();
  for (const { ends, track } of arcs) {
    ends.forEach((end, side) => {
      end.offset = (track ?? ends[1 - side].x) - end.x;
      byMark.set(end.mark, [...(byMark.get(end.mark) ?? []), end]);
    });
  }
  for (const ends of byMark.values()) {
    ends.sort((a, b) => Math.sign(a.offset) - Math.sign(b.offset) || b.offset - a.offset);
    ends.forEach((end, index) => (end.x = end.box.left + (end.box.width * (index + 1)) / (ends.length + 1)));
  }
}

/** The ends of an arc between nested marks may fall together; move the one on the wider mark aside. */
function partEnds({ ends, track }) {
  const [narrow, wide] = ends.toSorted((a, b) => a.box.width - b.box.width);
  if (track === undefined && Math.abs(wide.x - narrow.x) < NARROWEST_ARC) {
    wide.x = Math.max(narrow.x - 2 * NARROWEST_ARC, wide.box.left + CORNER);
  }
}

function planRuns(arc, width) {
  const [head, tail] = arc.ends;
  const addRun = (end, x) => {
    end.run = { left: Math.min(end.x, x), right: Math.max(end.x, x) };
    end.line.runs.push(end.run);
  };
  addRun(head, arc.track ?? tail.x);
  if (arc.track === undefined) tail.run = head.run;
  else addRun(tail, arc.track);

  // The label goes on the longer run, which claims the label's width too if that is more than its own.
  const { run } = lengthOf(head.run) >= lengthOf(tail.run) ? head : tail;
  const half = (arc.note.querySelector("small")?.textContent.length ?? 0) * (LABEL_CHARACTER_WIDTH / 2);
  const x = Math.max(half, Math.min((run.left + run.right) / 2, width - half));
  Object.assign(run, { left: Math.min(run.left, x - half), right: Math.max(run.right, x + half) });
  arc.label = { run, x, half };
}

const lengthOf = (run) => run.right - run.left;

/** Shortest first, each run takes the lowest lane that is free along its length. */
function stackRuns(runs) {
  runs.sort((a, b) => lengthOf(a) - lengthOf(b));
  runs.forEach((run, index) => {
    const overlaps = (other) => other.left < run.right + 2 && run.left < other.right + 2;
    const taken = new Set(runs.slice(0, index).filter(overlaps).map((other) => other.lane));
    run.lane = 1;
    while (taken.has(run.lane)) run.lane += 1;
  });
}

const riseOf = (end) => end.line.reach + end.run.lane * LANE_HEIGHT - CLEARANCE;

/** Open the lines by as much as their arcs rise, then find where that has moved everything. */
function makeRoom(ends, sheet) {
  for (const end of ends.toSorted((a, b) => riseOf(a) - riseOf(b))) {
    end.mark.classList.add("anchor");
    end.mark.style.setProperty("--room", `${riseOf(end) + LANE_HEIGHT}px`);
  }
  for (const end of ends) {
    end.box = boxOf(end.mark, sheet);
    end.run.y = middleOf(end.box) - riseOf(end);
  }
}

function paintArc({ note, ends: [head, tail], track, label }) {
  const margin = track === undefined ? [] : [[track, head.run.y], [track, tail.run.y]];
  const rise = [[head.x, head.box.top], [head.x, head.run.y]];
  const fall = [[tail.x, tail.run.y], [tail.x, tail.box.top - 5]];
  const group = svg(
    "g",
    { class: "arc" },
    svg("path", { class: "line", d: roundedPath([...rise, ...margin, ...fall]) }),
    svg("path", { d: `M${tail.x},${tail.box.top} l-3.5,-6.5 h7 z` }),
    ...paintLabel(note, label),
  );
  Object.assign(group.dataset, note.dataset);
  return group;
}

function paintLabel(note, { run, x, half }) {
  const words = [...(note.querySelector("small")?.childNodes ?? [])].map((node) =>
    svg("tspan", { class: node.nodeName === "DEL" ? "struck" : "" }, node.textContent),
  );
  return [
    svg("rect", { x: x - half, y: run.y - LABEL_HEIGHT - 2, width: 2 * half, height: LABEL_HEIGHT }),
    svg("text", { x, y: run.y - 5 }, ...words),
  ];
}

function roundedPath(points) {
  const towards = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, CORNER / Math.hypot(toX - x, toY - y));
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points
    .slice(1, -1)
    .map((corner, index) => `L${towards(corner, points[index])} Q${corner} ${towards(corner, points[index + 2])}`);
  return `M${points[0]} ${corners.join(" ")} L${points.at(-1)}`;
}

function svg(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}
