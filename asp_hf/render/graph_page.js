// Connects the pointer, the keyboard and the controls to the map and the panel.

const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
const DRAG_THRESHOLD = 5;
const REACH = { touch: 14, other: 6 };
const isNarrow = matchMedia("(max-width: 47.99rem)");

const searchBox = byId("search");
const pointers = new Map();
let travelled = 0;

/** The views that the reader has left, to go back to. */
const trail = [];

function choose(item) {
  state.chosen = item;
  state.nodes = nodesToMap();
  const share = (shown, items, noun) =>
    (shown.length < items.length ? `${shown.length.toLocaleString("en")} of ` : "") + counted(items.length, noun);
  byId("shown").textContent = `${share(state.nodes, nodes, "node")}, ${share(state.edges, edges, "edge")}`;
  showPanel();
  forgetLabels();
  redraw();
}

function advanceTo(item) {
  if (item === state.chosen) return;
  const place = { top: panel.scrollTop, pageTop: scrollY, focus: document.activeElement };
  trail.push({ chosen: state.chosen, content: [...panel.children], view: { ...camera }, ...place });
  choose(item);
}

/** Choose from the panel, which also brings the choice into view. */
function goTo(item) {
  advanceTo(item);
  panel.focus({ preventScroll: true });
  if (isNarrow.matches) panel.scrollIntoView();
  fitChoice();
}

function goBack() {
  const earlier = trail.pop();
  choose(earlier?.chosen ?? null);
  if (!earlier) {
    panel.focus({ preventScroll: true });
    return fitChoice();
  }
  panel.replaceChildren(...earlier.content);
  Object.assign(camera, earlier.view);
  earlier.focus.focus({ preventScroll: true });
  panel.scrollTop = earlier.top;
  scrollTo(0, earlier.pageTop);
}

function startAfresh(item = null) {
  trail.length = 0;
  choose(item);
}

function fitChoice() {
  const wanted = state.chosen ? [...surroundingsOf(state.chosen)] : state.found;
  fit(wanted?.filter((item) => item.isShown && !isEdge(item)));
}

function onSearch() {
  state.found = search(searchBox.value);
  startAfresh();
  fitChoice();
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
  state.found = search(searchBox.value);
  startAfresh(state.chosen);
  if (control?.id === "lone") fit();
}

function reset() {
  byId("filters").reset();
  [searchBox.value, state.chosen, openList] = ["", null, FIRST_LIST];
  onFilter();
  fit();
}

/** A frame may have no size at first, so the graph is fitted when the map gets its size, and at each new one. */
function onResize() {
  if (surface === PAPER) return;
  const before = surface;
  surface = screenSurface();
  // A phone's height changes as its address bar comes and goes.
  if (before.width !== surface.width || (before.height !== surface.height && !isNarrow.matches)) fitChoice();
  redraw();
}

/** Print the whole of what the filters let by, in dark ink, and then put the screen back as it was. */
function onPrint() {
  const [view, { chosen, found }, screen] = [{ ...camera }, state, surface];
  surface = PAPER;
  Object.assign(state, { chosen: null, found: null, pointedAt: null });
  fit((state.nodes = nodesToMap()));
  draw();
  byId("printout").replaceChildren(...printout());
  const restore = () => {
    surface = screen;
    Object.assign(state, { chosen, found }).nodes = nodesToMap();
    Object.assign(camera, view);
    byId("printout").replaceChildren();
    forgetLabels();
    redraw();
  };
  addEventListener("afterprint", restore, { once: true });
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
  const item = itemUnder(event);
  if (item) advanceTo(item);
  else if (state.chosen) startAfresh();
  // In a narrow window the sentences are under the map.
  if (item && isNarrow.matches) canvas.scrollIntoView({ behavior: "smooth" });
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
  ArrowDown: () => panel.querySelector("li button")?.focus(),
};
const PAGE_KEYS = {
  "/": () => searchBox.select(),
  Escape: () => state.chosen && goBack(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const onMap = event.target.matches("body, canvas, header button");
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
byId("reset").addEventListener("click", reset);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
addEventListener("beforeprint", onPrint);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", onResize);

linkUp();
prepareMap();
surface = screenSurface();
reset();
new ResizeObserver(onResize).observe(canvas);
