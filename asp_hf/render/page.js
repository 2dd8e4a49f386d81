// Connects the pointer, the keyboard and the window to what the page does.

const TALLEST_FRAME = 640;

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (step && chosen?.dataset.clusters) {
    event.preventDefault();
    stepThroughCluster(step);
  } else if (event.key.toLowerCase() === "n") stepThroughErrors(event.shiftKey ? -1 : 1);
  else if (event.key === "Escape") {
    targetOf(document.activeElement)?.blur();
    choose(null);
  }
}

function onClick({ target: node }) {
  // The button keeps the focus, so that Enter goes on to the error after.
  if (node.closest("#next-error")) return stepThroughErrors(1, { focus: false });
  const target = targetOf(node);
  if (!node.closest("footer button")) {
    target?.focus({ preventScroll: true });
    choose(target);
  } else visit(target.dataset.arc ? target : marksWith(target)[0]);
}

function onFilter() {
  applyFilters();
  choose(null);
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
}

/** Paper cannot unfold anything. */
function unfoldForPrint() {
  const folded = all("details:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
}

/** In a notebook, make the frame as tall as the page, within reason. */
function fitFrame() {
  const fit = () => (frameElement.style.height = `${Math.min(document.body.offsetHeight + 1, TALLEST_FRAME)}px`);
  new ResizeObserver(fit).observe(document.body);
}

/** Scroll the focus clear of the bar at the top, and of the button that floats on a phone. */
function uncover(target) {
  const { top, bottom } = target.getBoundingClientRect();
  const button = byId("next-error")?.getBoundingClientRect();
  if (barHeight() && top < barHeight() + LANE_HEIGHT) scrollBy(0, top - barHeight() - 2 * LANE_HEIGHT);
  else if (bottom > button?.top && top < button.bottom) scrollBy(0, bottom - button.top + CLEARANCE);
}

function onFocus({ target }) {
  choose(targetOf(target));
  // The browser does its own scrolling after this event.
  if (chosen?.matches(":focus-visible"))
    requestAnimationFrame(() => target === document.activeElement && uncover(target));
}

// Only a pointer that moves points: text that scrolls under a resting one changes nothing.
addEventListener("pointermove", (event) => event.pointerType !== "touch" && pointAt(event.target));
document.documentElement.addEventListener("pointerleave", () => pointAt(document.body));
// An arc hangs in a mark, which must not take the focus for it.
addEventListener("mousedown", (event) => event.target.closest(".arc, #next-error") && event.preventDefault());
addEventListener("focusin", onFocus);
addEventListener("scroll", () => (pointedAt ? pointAt(document.body) : showTip()));
addEventListener("resize", showTip);
addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("change", onFilter);
addEventListener("beforeprint", unfoldForPrint);

showTotal();
watchArcs();
if (frameElement) fitFrame();
