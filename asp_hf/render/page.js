// What the page does: lighting up, the tip, moving by keyboard, filters, and drawing arcs when they come into view.

const TALLEST_FRAME = 640;
const POINTABLE = "article :is(mark, button, .arc)";
const ERROR = 'article:not([hidden]) :is(mark[tabindex], button[data-head]):not([data-verdict="correct"])';

const tip = document.getElementById("tip");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A selector for all that belongs with a mark, an arc or a note. */
function relativesOf({ dataset: { mark, head, tail, clusters } }) {
  if (clusters) return clusters.split(" ").map((number) => `[data-clusters~="${number}"]`).join();
  if (head) return `[data-head="${head}"][data-tail="${tail}"], [data-mark="${head}"], [data-mark="${tail}"]`;
  return `[data-mark="${mark}"], [data-head="${mark}"], [data-tail="${mark}"]`;
}

function lightUp(target) {
  for (const node of all(".lit, .has-lit-cluster")) node.classList.remove("lit", "has-lit-cluster");
  showTip(target);
  if (!target) return;
  const article = target.closest("article");
  article.classList.toggle("has-lit-cluster", "clusters" in target.dataset);
  for (const node of all(relativesOf(target), article)) node.classList.add("lit");
}

function showTip(target) {
  const box = (target?.querySelector("text") ?? target)?.getClientRects()[0];
  tip.hidden = !(box && target.dataset.tip);
  if (tip.hidden) return;
  tip.textContent = target.dataset.tip;
  const fitsBelow = box.bottom + tip.offsetHeight + 6 < innerHeight;
  tip.style.top = `${fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  tip.style.left = `${Math.max(8, Math.min(box.left, document.body.clientWidth - tip.offsetWidth - 8))}px`;
}

/** Focus the node that comes `step` places after the focused one, wrapping round. */
function focusAmong(nodes, step) {
  const focused = document.activeElement;
  const ordered = step > 0 ? nodes : nodes.toReversed();
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = ordered.find((node) => focused.compareDocumentPosition(node) & side) ?? ordered[0];
  next?.scrollIntoView({ block: "center" });
  next?.focus();
}

const marksWith = (target) => all(`mark[tabindex]:is(${relativesOf(target)})`, target.closest("article"));
const focusedTarget = () => document.activeElement.closest(POINTABLE);

function focusError(step) {
  const choice = document.querySelector("input:checked")?.parentElement;
  if (!choice) return;
  const { verdict } = choice.dataset;
  focusAmong(all(verdict ? `${ERROR}[data-verdict="${verdict}"]` : ERROR), step);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const target = focusedTarget();
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (step && target?.dataset.clusters) {
    event.preventDefault();
    focusAmong(marksWith(target), step);
  } else if (event.key.toLowerCase() === "n") focusError(event.shiftKey ? -1 : 1);
  else if (event.key === "Escape") target?.blur();
}

function filterArticles(choice) {
  for (const article of all("article")) {
    const errors = article.dataset.errors?.split(",") ?? [];
    article.hidden = !(choice === "all" || (choice === "errors" ? errors.length : errors.includes(choice)));
  }
  scrollTo(0, 0);
}

/** Arcs need measuring, so they are drawn only near the screen, and again whenever the width has changed. */
function watchArcs() {
  const near = new Set();
  const drawnAt = new WeakMap();
  const draw = () => {
    for (const article of near) {
      if (article.clientWidth && drawnAt.get(article) !== article.clientWidth) {
        drawnAt.set(article, article.clientWidth);
        drawArcs(article);
      }
    }
  };
  const onApproach = (entries) => {
    for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
    draw();
  };
  const observer = new IntersectionObserver(onApproach, { root: document, rootMargin: "100% 0px" });
  for (const sheet of all(".with-arcs")) observer.observe(sheet.parentElement);
  // The header is as wide as the page but, unlike the body, does not grow when arcs are drawn.
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(document.querySelector("header"));
}

/** In a notebook, make the frame as tall as the page, within reason. */
function fitFrame() {
  const fit = () => (frameElement.style.height = `${Math.min(document.body.offsetHeight + 1, TALLEST_FRAME)}px`);
  new ResizeObserver(fit).observe(document.body);
}

addEventListener("pointerover", (event) => lightUp(event.target.closest(POINTABLE) ?? focusedTarget()));
addEventListener("focusin", () => lightUp(focusedTarget()));
addEventListener("focusout", () => lightUp(null));
for (const move of ["scroll", "resize"]) addEventListener(move, () => showTip(focusedTarget()));
addEventListener("keydown", onKey);
addEventListener("change", (event) => filterArticles(event.target.value));
addEventListener("click", (event) => {
  const note = event.target.closest("footer button");
  if (note) focusAmong(marksWith(note), 1);
});

const nextError = document.getElementById("next-error");
// The button leaves the focus where it is, since the next error is counted from there.
nextError?.addEventListener("mousedown", (event) => event.preventDefault());
nextError?.addEventListener("click", () => focusError(1));

watchArcs();
if (frameElement) fitFrame();
