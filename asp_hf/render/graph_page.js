// Connects the pointer, the keyboard and the controls to the map and the panel.

const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
const DRAG_THRESHOLD = 5;
const REACH = { touch: 14, other: 6 };
const isNarrow = matchMedia("(max-width: 47.99rem)");

const searchBox = byId("search");
const pointers = new Map();
let travelled = 0;

function choose(item) {
  state.chosen = item;
  showPanel();
  redraw();
}

/** Choose from the panel, which also brings the choice into view. */
function goTo(item) {
  choose(item);
  panel.focus({ preventScroll: true });
  if (item) fit([...surroundingsOf(item)].filter((part) => !isEdge(part)));
  else fitMatches();
}

const fitMatches = () => fit(state.found?.filter(isShown));

function onSearch() {
  state.found = search(searchBox.value);
  choose(null);
  fitMatches();
}

function onFilter(control) {
  for (const group of ["node", "edge"]) {
    const [boxes, [every]] = [typeBoxes(group), typeBoxes(`every-${group}`)];
    if (every && control === every) for (const box of boxes) box.checked = every.checked;
    else if (every) every.checked = boxes.every((box) => box.checked);
  }
  for (const slider of all('[type="range"]')) {
    slider.nextElementSibling.value = slider.valueAsNumber.toFixed(slider.id === "score" ? 2 : 0);
  }
  applyFilters();
  const share = (shown, items, noun) =>
    (shown.length < items.length ? `${shown.length.toLocaleString("en")} of ` : "") + counted(items.length, noun);
  byId("shown").textContent = `${share(state.nodes, nodes, "node")}, ${share(state.edges, edges, "edge")}`;
  choose(state.chosen);
}

const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });
const itemUnder = (event) => itemAt(pointOf(event), REACH[event.pointerType] ?? REACH.other);

function pointAt(item) {
  if (item === state.pointedAt) return;
  state.pointedAt = item;
  canvas.style.cursor = item ? "pointer" : "";
  canvas.title = item?.name ?? item?.type ?? "";
  redraw();
}

function onPointerDown(event) {
  if (event.button) return;
  travelled = pointers.size ? Infinity : 0;
  pointers.set(event.pointerId, pointOf(event));
  canvas.setPointerCapture(event.pointerId);
}

/** One pointer drags, and two pinch. */
function onPointerMove(event) {
  const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
  if (!from) return pointAt(itemUnder(event));
  pointers.set(event.pointerId, to);
  travelled += distance(from, to);
  const other = [...pointers.values()].find((point) => point !== to);
  if (other) zoom(distance(other, to) / distance(other, from) || 1, between(other, from, 0.5));
  pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
}

function onPointerUp(event) {
  const isClick =
    pointers.delete(event.pointerId) && travelled < DRAG_THRESHOLD * (event.pointerType === "touch" ? 2 : 1);
  if (!isClick) return;
  choose(itemUnder(event));
  // In a narrow window the sentences are under the map.
  if (state.chosen && isNarrow.matches) canvas.scrollIntoView({ behavior: "smooth" });
}

function onWheel(event) {
  event.preventDefault();
  // Wheels may count lines, and a pinch on a touchpad comes as small steps with Ctrl.
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
  zoom(ZOOM_STEP ** Math.max(-2, Math.min(-pixels / 150, 2)), pointOf(event));
}

const MAP_KEYS = {
  ArrowLeft: () => pan(PAN_STEP, 0),
  ArrowRight: () => pan(-PAN_STEP, 0),
  ArrowUp: () => pan(0, PAN_STEP),
  ArrowDown: () => pan(0, -PAN_STEP),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: () => fit(),
};
const SEARCH_KEYS = {
  Enter: () => state.found?.some(isShown) && goTo(state.found.find(isShown)),
  ArrowDown: () => panel.querySelector("button").focus(),
};
const PAGE_KEYS = {
  "/": () => searchBox.select(),
  Escape: () => (panel.contains(document.activeElement) ? goTo(null) : choose(null)),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const onMap = event.target === canvas || event.target === document.body;
  const keys = event.target === searchBox ? SEARCH_KEYS : { ...PAGE_KEYS, ...(onMap && MAP_KEYS) };
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

canvas.addEventListener("pointerdown", onPointerDown);
canvas.addEventListener("pointermove", onPointerMove);
canvas.addEventListener("pointerup", onPointerUp);
canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
canvas.addEventListener("pointerleave", () => pointAt(null));
canvas.addEventListener("wheel", onWheel, { passive: false });
addEventListener("keydown", onKey);
searchBox.addEventListener("input", onSearch);
byId("filters").addEventListener("input", (event) => onFilter(event.target));
byId("zoom-in").addEventListener("click", MAP_KEYS["+"]);
byId("zoom-out").addEventListener("click", MAP_KEYS["-"]);
byId("fit").addEventListener("click", MAP_KEYS[0]);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  readColours();
  draw();
});

byId("filters").open = !isNarrow.matches;
linkUp();
prepareMap();
onFilter();
// A frame may have no size at first, so the graph is fitted when the map gets its width, and at each new one.
let fittedWidth = 0;
new ResizeObserver(() => {
  if (canvas.clientWidth === fittedWidth || (fittedWidth && state.chosen)) redraw();
  else fitMatches();
  fittedWidth = canvas.clientWidth;
}).observe(canvas);
