// Lighting up, and the tip. What the reader has chosen stays lit; the pointer lights things only while nothing is.

const tip = byId("tip");
let chosen = null;
let pointedAt = null;

/** The mark or note that stands for whatever this node is part of. Arcs are redrawn, so their notes stand for them. */
function targetOf(node) {
  const target = node.closest?.("article :is(mark, button, .arc)");
  if (!target?.matches(".arc")) return target ?? null;
  return target.closest("article").querySelector(`button[data-arc="${target.dataset.arc}"]`);
}

/** A selector for all that belongs with a mark or a note. */
function relativesOf({ dataset: { mark, arc, head, tail, clusters } }) {
  if (clusters)
    return clusters
      .split(" ")
      .map((number) => `[data-clusters~="${number}"]`)
      .join();
  if (arc) return `[data-arc="${arc}"], [data-mark="${head}"], [data-mark="${tail}"]`;
  return `[data-mark="${mark}"], [data-head="${mark}"], [data-tail="${mark}"]`;
}

const marksWith = (target) => all(`mark[tabindex]:is(${relativesOf(target)})`, target.closest("article"));
const arcLabelOf = (note) => note.closest("article").querySelector(`.arc[data-arc="${note.dataset.arc}"] rect`);

function choose(target) {
  [chosen, pointedAt] = [target, null];
  lightUp();
}

function pointAt(node) {
  const part = targetOf(node) && node.closest("mark, button, .arc");
  if (part === pointedAt) return;
  pointedAt = part;
  lightUp();
}

function lightUp() {
  for (const node of all(".lit, .has-lit-cluster")) node.classList.remove("lit", "has-lit-cluster");
  showTip();
  const target = chosen ?? (pointedAt && targetOf(pointedAt));
  if (!target) return;
  const article = target.closest("article");
  article.classList.toggle("has-lit-cluster", "clusters" in target.dataset);
  for (const node of all(relativesOf(target), article)) node.classList.add("lit");
}

/** How much of the top of the window the bar of filters covers. */
function barHeight() {
  const bar = document.querySelector("nav");
  return bar && getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0;
}

const isOnScreen = (box) => box?.bottom > barHeight() && box.top < innerHeight;

function showTip() {
  const target = pointedAt ?? chosen;
  const arcLabel = pointedAt ? pointedAt.querySelector(":scope > rect") : chosen?.dataset.arc && arcLabelOf(chosen);
  const place = [arcLabel, target].find((node) => node && isOnScreen(node.getClientRects()[0]));
  tip.hidden = !(place && target.dataset.tip);
  if (tip.hidden) return;
  tip.textContent = target.dataset.tip + (target === chosen ? placeInCluster(target) : "");
  tip.style.left = 0;
  const box = place.getClientRects()[0];
  // Below an arc's label the tip would hide the relation's own words.
  const goesBelow = place !== arcLabel && box.bottom + tip.offsetHeight + 6 < innerHeight;
  tip.style.top = `${goesBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  tip.style.left = `${Math.max(8, Math.min(box.left, document.body.clientWidth - tip.offsetWidth - 8))}px`;
}

function placeInCluster(target) {
  const mentions = target.dataset.clusters ? marksWith(target) : [];
  const place = mentions.findIndex((mention) => mention.dataset.mark === target.dataset.mark) + 1;
  return mentions.length > 1 ? ` · ${place} of ${mentions.length} ← →` : "";
}

/** Choose a mark or a relation and bring it into view, with its arc. */
function visit(target, { focus = true } = {}) {
  refreshArcs([target.closest("article")]);
  const place = (target.dataset.arc && arcLabelOf(target)) || target;
  const { top, bottom } = place.getBoundingClientRect();
  const isInView = top > barHeight() + 2 * LANE_HEIGHT && bottom < innerHeight - 4 * LANE_HEIGHT;
  if (!isInView) place.scrollIntoView({ block: "center" });
  if (focus) target.focus({ preventScroll: true });
  choose(target);
}

/** The node that comes after `from` in the page, or before it if `step` is negative. */
function neighbourAmong(nodes, from, step) {
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  return nodes[step > 0 ? "find" : "findLast"]((node) => from.compareDocumentPosition(node) & side);
}

const firstAmong = (nodes, step) => nodes.at(step > 0 ? 0 : -1);

function stepThroughCluster(step) {
  const mentions = marksWith(chosen);
  visit(neighbourAmong(mentions, chosen, step) ?? firstAmong(mentions, step));
}
