// Filters by type and by kind of error, and stepping through the errors that they let by.

const ANNOTATION = ":is(mark[tabindex], button[data-arc])";
const ERROR = '[data-verdict]:not([data-verdict="correct"])';
const articles = all("article");
let lastError = null;

const valueOf = (group) => document.querySelector(`[name="${group}"]:checked`)?.value ?? "all";
const ofType = () => (valueOf("type") === "all" ? "" : `[data-types~="${valueOf("type")}"]`);
const ofKind = (kind) => ({ all: "", errors: ERROR })[kind] ?? `[data-verdict="${kind}"]`;

function applyFilters() {
  const [type, kind] = [ofType(), ofKind(valueOf("filter"))];
  for (const article of articles)
    article.hidden = Boolean(type + kind) && !article.querySelector(ANNOTATION + type + kind);
  for (const node of all(":is(mark, .arc, footer [data-tip])"))
    node.classList.toggle("aside", !node.matches(`*${type}`));
  for (const input of all('[name="filter"]')) {
    input.parentElement.querySelector("small").textContent = countOf(input.value, type).toLocaleString("en");
  }
  lastError = null;
  showTotal();
}

/** Documents for the first two filters and errors for the others, of the chosen type. */
function countOf(kind, type) {
  const selector = ANNOTATION + type + ofKind(kind);
  if (kind !== "all" && kind !== "errors") return all(selector).length;
  return articles.filter((article) => selector === ANNOTATION || article.querySelector(selector)).length;
}

function showTotal() {
  const shown = articles.filter((article) => !article.hidden).length;
  const total = counted(articles.length, "document");
  byId("shown").textContent = shown === articles.length ? total : `${shown.toLocaleString("en")} of ${total}`;
}

/** Whether the reader has scrolled past this node. Its article is asked first, as that needs no layout. */
function isBehind(node, step) {
  const isPassed = (box) => (step > 0 ? box.bottom <= barHeight() : box.top >= innerHeight);
  return isPassed(node.closest("article").getBoundingClientRect()) || isPassed(node.getBoundingClientRect());
}

/** Go on from what is chosen or from the last error, or from the screen if the reader has scrolled beyond that. */
function stepThroughErrors(step, options) {
  const errors = all(`article:not([hidden]) ${ANNOTATION}${ERROR}${ofType()}${ofKind(valueOf("filter"))}`);
  const from = chosen ?? lastError;
  const next =
    from && !isBehind((from.dataset.arc && arcLabelOf(from)) || from, step)
      ? neighbourAmong(errors, from, step)
      : errors[step > 0 ? "find" : "findLast"]((error) => error !== from && !isBehind(error, step));
  lastError = next ?? firstAmong(errors, step) ?? null;
  if (lastError) visit(lastError, options);
}
