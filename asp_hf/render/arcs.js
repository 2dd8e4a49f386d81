// Draws an article's relations above its text, wherever the browser has broken the lines.
//
// An arc has two ends, one on each argument. On one line they share a horizontal run. On different lines each has
// a run to the right margin, where a vertical joins them. Runs that overlap are stacked in lanes.
//
// Each line carries its own part of the drawing, so that a page break, which moves lines, moves their arcs too.

const LANE_HEIGHT = 18;
const CLEARANCE = 5;
const CORNER = 6;
const NARROWEST_ARC = 16;
const LABEL_HEIGHT = 12;
const LABEL_FONT = "600 11px";
const TRACK_WIDTH = 4;
const USUAL_TRACKS = 3;

/** Yields between changing the page and measuring it, so that many articles can share each layout. */
function* drawArcs(article) {
  const sheet = article.querySelector(".sheet");
  const arcs = all("button[data-arc]", article).map((note) => ({ note }));
  eraseArcs(sheet);
  yield;
  const lines = yield* placeEnds(arcs, sheet);
  spreadEnds(arcs);
  for (const arc of arcs) partEnds(arc);
  const width = sheet.clientWidth;
  for (const arc of arcs) planRuns(arc, width);
  for (const line of lines) stackRuns(line.runs);
  yield;
  yield* makeRoom(
    arcs.flatMap((arc) => arc.ends),
    sheet,
  );

  // Low runs are painted last, so that the legs of higher ones pass behind their labels.
  const parts = arcs.flatMap(paintArc).sort((a, b) => b.end.run.lane - a.end.run.lane);
  for (const { end, group } of parts) end.line.drawing.append(group);
}

function eraseArcs(sheet) {
  for (const drawing of all("svg", sheet)) drawing.remove();
  for (const mark of all(".anchor", sheet)) mark.classList.remove("anchor");
  sheet.style.removeProperty("--margin");
}

/** Find each arc's ends and its track in the margin, which is widened if it must be. Returns the lines. */
function* placeEnds(arcs, sheet) {
  let lines = findEnds(arcs, sheet);
  let tracks = numberTracks(arcs);
  const isWidened = tracks > USUAL_TRACKS;
  const margin = Math.min((isWidened ? tracks + 2 : USUAL_TRACKS + 1) * TRACK_WIDTH, sheet.clientWidth / 4);
  yield;
  if (isWidened) sheet.style.setProperty("--margin", `${margin}px`);
  yield;
  if (isWidened) [lines, tracks] = [findEnds(arcs, sheet), numberTracks(arcs)];
  const [left, step] = [sheet.clientWidth - margin, margin / (Math.max(tracks, USUAL_TRACKS) + 1)];
  for (const arc of arcs) arc.track = arc.trackNumber && left + (arc.trackNumber + 1) * step;
  return lines;
}

function findEnds(arcs, sheet) {
  const lines = findLines(sheet);
  const marks = new Map(all("mark[tabindex]", sheet).map((mark) => [mark.dataset.mark, mark]));
  const endOn = (mark) => {
    const box = boxOf(mark, sheet);
    return { mark, box, x: box.left + box.width / 2, line: lines.find((line) => isOn(line, box)) };
  };
  for (const arc of arcs) arc.ends = [arc.note.dataset.head, arc.note.dataset.tail].map((key) => endOn(marks.get(key)));
  return lines;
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
  for (const box of all("mark", sheet).flatMap((mark) => boxesOf(mark, sheet))) {
    const line = lines.findLast((line) => isOn(line, box));
    if (line) line.reach = Math.max(line.reach, box.height / 2);
    else lines.push({ middle: middleOf(box), reach: box.height / 2, runs: [] });
  }
  return lines;
}

/** Arcs between lines never share a track where they pass each other. Returns how many tracks that takes. */
function numberTracks(arcs) {
  for (const arc of arcs) arc.trackNumber = undefined;
  const betweenLines = arcs.filter(({ ends: [head, tail] }) => head.line !== tail.line);
  const verticals = betweenLines.map((arc) => {
    const [from, to] = arc.ends.map((end) => end.line.middle).sort((a, b) => a - b);
    return { arc, from, to };
  });
  stackRuns(verticals);
  for (const { arc, lane } of verticals) arc.trackNumber = lane;
  return Math.max(0, ...verticals.map(({ lane }) => lane));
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
    end.run = { from: Math.min(end.x, x), to: Math.max(end.x, x) };
    end.line.runs.push(end.run);
  };
  addRun(head, arc.track ?? tail.x);
  if (arc.track === undefined) tail.run = head.run;
  else addRun(tail, arc.track);

  // The label goes on the longer run, which claims the label's width too if that is more than its own.
  const { run } = lengthOf(head.run) >= lengthOf(tail.run) ? head : tail;
  const words = wordsOf(arc.note, width);
  const half = widthOf(words.map((word) => word.textContent).join(""), LABEL_FONT) / 2 + 1;
  const x = Math.max(half, Math.min((run.from + run.to) / 2, width - half));
  Object.assign(run, { from: Math.min(run.from, x - half), to: Math.max(run.to, x + half) });
  arc.label = { run, words, x, half };
}

/** A relation's label in its parts, which share the width if there is too little. The list has the label whole. */
function wordsOf(note, width) {
  const parts = [...(note.querySelector("small")?.childNodes ?? [])];
  const room = width / Math.max(1, parts.filter((part) => part.textContent.trim()).length);
  return parts.map(({ nodeName, textContent }) =>
    svg("tspan", { class: { DEL: "struck", I: "flaw" }[nodeName] ?? "" }, shortened(textContent, LABEL_FONT, room - 4)),
  );
}

const lengthOf = (run) => run.to - run.from;

/** Shortest first, each run takes the lowest lane that is free along its length. */
function stackRuns(runs) {
  runs.sort((a, b) => lengthOf(a) - lengthOf(b));
  runs.forEach((run, index) => {
    const overlaps = (other) => other.from < run.to + 2 && run.from < other.to + 2;
    const taken = new Set(
      runs
        .slice(0, index)
        .filter(overlaps)
        .map((other) => other.lane),
    );
    run.lane = 1;
    while (taken.has(run.lane)) run.lane += 1;
  });
}

const riseOf = (end) => end.line.reach + end.run.lane * LANE_HEIGHT - CLEARANCE;

/** Open the lines by as much as their arcs rise, give each a drawing, then find where that has moved everything. */
function* makeRoom(ends, sheet) {
  for (const end of ends.toSorted((a, b) => riseOf(a) - riseOf(b))) {
    end.mark.classList.add("anchor");
    end.mark.style.setProperty("--room", `${riseOf(end) + LANE_HEIGHT}px`);
    if (!end.line.drawing) end.mark.prepend((end.line.drawing = svg("svg", { "aria-hidden": true })));
  }
  yield;
  for (const end of ends) {
    end.box = boxOf(end.mark, sheet);
    end.run.y = middleOf(end.box) - riseOf(end);
  }
  // All drawings count from the sheet's corner, wherever they hang.
  const drawings = [...new Set(ends.map((end) => end.line.drawing))];
  const corners = drawings.map((drawing) => boxOf(drawing, sheet));
  yield;
  corners.forEach(({ x, y }, index) => drawings[index].setAttribute("viewBox", `${x} ${y} 1 1`));
}

/** One part for each line. Both have the whole vertical, so that it has no gap where a page break parts the lines. */
function paintArc({ note, ends: [head, tail], track, label }) {
  const rise = [
    [head.x, head.box.top],
    [head.x, head.run.y],
  ];
  const fall = [
    [tail.x, tail.run.y],
    [tail.x, tail.box.top - 5],
  ];
  const part = (end, points) => {
    const group = svg("g", { class: "arc" }, svg("path", { class: "line", d: roundedPath(points) }));
    if (end === tail) group.append(svg("path", { class: "point", d: `M${tail.x},${tail.box.top} l-3.5,-6.5 h7 z` }));
    if (end.run === label.run) group.append(...paintLabel(label));
    Object.assign(group.dataset, note.dataset);
    for (const state of ["lit", "aside"]) group.classList.toggle(state, note.classList.contains(state));
    return { end, group };
  };
  if (track === undefined) return [part(tail, [...rise, ...fall])];
  const turn = Math.sign(tail.run.y - head.run.y) * CORNER;
  return [
    part(head, [...rise, [track, head.run.y], [track, tail.run.y - turn]]),
    part(tail, [[track, head.run.y + turn], [track, tail.run.y], ...fall]),
  ];
}

function paintLabel({ run, words, x, half }) {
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

/** Arcs need measuring, so they are drawn only near the screen, again at a new width, and all at once for paper. */
const arcArticles = all(".with-arcs").map((sheet) => sheet.parentElement);
const nearScreen = new Set();
const drawnAt = new WeakMap();

function refreshArcs(articles) {
  const widthOfSheet = (article) => article.querySelector(".with-arcs")?.offsetWidth;
  const stale = articles.filter((article) => widthOfSheet(article) && drawnAt.get(article) !== widthOfSheet(article));
  for (const article of stale) drawnAt.set(article, widthOfSheet(article));
  let underWay = stale.map(drawArcs);
  while (underWay.length) underWay = underWay.filter((drawing) => !drawing.next().done);
}

function watchArcs() {
  const drawNear = () => refreshArcs([...nearScreen]);
  const onApproach = (entries) => {
    for (const { target, isIntersecting } of entries) nearScreen[isIntersecting ? "add" : "delete"](target);
    drawNear();
  };
  const observer = new IntersectionObserver(onApproach, { root: document, rootMargin: "100% 0px" });
  for (const article of arcArticles) observer.observe(article);
  // The header is as wide as the page but, unlike the body, does not grow when arcs are drawn.
  new ResizeObserver(() => requestAnimationFrame(drawNear)).observe(document.querySelector("header"));
  addEventListener("beforeprint", () => {
    document.documentElement.classList.add("printing");
    refreshArcs(arcArticles);
  });
  addEventListener("afterprint", () => {
    document.documentElement.classList.remove("printing");
    drawNear();
  });
}
