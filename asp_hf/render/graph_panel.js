// The panel beside the map: lists of edges, nodes and sources, or the details and sentences of what is chosen.

const PAGE_LENGTH = 40;
const panel = byId("panel");

const nameOf = (node) => html("bdi", {}, node.name);
const aside = (text) => html("bdi", { class: "aside" }, text);
const arrowOf = (edge) => (edge.symmetric ? "↔" : "→");
const colourOf = (item) => item.box.parentElement.getAttribute("style");

function button(onClick, attributes, ...content) {
  const node = html("button", attributes, ...content);
  node.addEventListener("click", onClick);
  return node;
}

const LISTS = { Edges: edgeList, Nodes: nodeList, Sources: sourceList };
const FIRST_LIST = edges.length ? "Edges" : "Nodes";
let openList = FIRST_LIST;

function showPanel() {
  const { chosen, found } = state;
  if (chosen) panel.replaceChildren(backButton(), ...(isEdge(chosen) ? edgeDetails : nodeDetails)(chosen));
  else panel.replaceChildren(...(found ? matchList() : [tabs(), ...LISTS[openList]()]));
  panel.scrollTop = 0;
}

function backButton() {
  const earlier = trail.at(-1)?.chosen;
  const list = state.found ? "Matches" : openList;
  return button(goBack, { id: "back" }, "← ", html("bdi", {}, earlier?.name ?? earlier?.type ?? list));
}

function tabs() {
  const open = (name) => {
    openList = name;
    showPanel();
    panel.querySelector('[aria-pressed="true"]').focus({ preventScroll: true });
  };
  const tab = (name) => button(() => open(name), { "aria-pressed": name === openList }, name);
  return html("nav", { class: "row" }, ...Object.keys(LISTS).map(tab));
}

function edgeList() {
  return section(`${counted(state.edges.length, "edge")}, strongest first`, state.edges, edgeButton);
}

function nodeList() {
  const shown = nodes.filter(isShown);
  const order = isNetwork ? "most mentioned" : "best connected";
  return section(`${counted(shown.length, "node")}, ${order} first`, shown, nodeButton);
}

function matchList() {
  const shown = state.found.filter(isShown);
  const hidden = state.found.length - shown.length;
  const heading = shown.length ? `${counted(shown.length, "node")} found` : "No node found";
  return section(hidden ? `${heading}; the filters hide ${hidden.toLocaleString("en")}` : heading, shown, nodeButton);
}

function sourceList(firstPage) {
  const sources = documents.map((name) => ({ name, nodes: new Set(), edges: new Set() }));
  for (const node of nodes.filter(isShown)) for (const [source] of node.mentions) sources[source].nodes.add(node);
  for (const edge of state.edges) for (const index of edge.evidence) sources[sentences[index][0]].edges.add(edge);
  const counts = (source) => `${counted(source.nodes.size, "node")} · ${counted(source.edges.size, "edge")}`;
  const row = (source) => html("div", { class: "source" }, nameOf(source), aside(counts(source)));
  sources.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return section(counted(sources.length, "document"), sources, row, firstPage);
}

function nodeButton(node) {
  const type = html("small", { style: colourOf(node) }, node.type);
  const figure = isNetwork ? counted(node.mentions.length, "mention") : counted(node.links.length, "edge");
  return button(() => goTo(node), {}, nameOf(node), " ", type, aside(figure));
}

const edgeButton = (edge) => button(() => goTo(edge), {}, ...statementOf(edge), aside(figuresOf(edge)));

function statementOf(edge) {
  const type = html("small", { style: colourOf(edge) }, edge.type);
  return [nameOf(edge.head), " ", type, ` ${arrowOf(edge)} `, nameOf(edge.tail)];
}

function figuresOf({ score, weight }) {
  const figures = [
    (weight > 1 || isNetwork) && counted(weight, "sentence"),
    score !== undefined && (!isNetwork || byId("score")) && `score ${score.toFixed(2)}`,
  ];
  return figures.filter(Boolean).join(" · ");
}

function nodeDetails(node) {
  const aliases = node.aliases
    .filter((alias) => alias !== node.name)
    .flatMap((alias) => [", ", html("bdi", {}, alias)]);
  const sources = new Set(node.mentions.map(([source]) => source));
  // A node without sentences of its own is still named in those of its edges.
  const evidence = node.evidence.length ? node.evidence : [...new Set(node.edges.flatMap((edge) => edge.evidence))];
  const count = ` · ${counted(node.mentions.length, "mention")} in ${counted(sources.size, "document")}`;
  return [
    html("h2", {}, nameOf(node)),
    html("p", {}, html("bdi", {}, node.type), sources.size ? count : ""),
    aliases.length ? html("p", {}, "Also called ", ...aliases.slice(1)) : "",
    ...section(counted(node.links.length, "edge"), node.links, edgeButton, 10),
    ...section("Examples from the text", evidence, (index) => quote(sentences[index], [node]), 5),
  ];
}

function edgeDetails(edge) {
  const ends = endsOf(edge);
  return [
    html("h2", {}, ...statementOf(edge)),
    html("p", {}, figuresOf(edge)),
    html("div", { class: "row" }, ...ends.map((end) => button(() => goTo(end), { style: colourOf(end) }, nameOf(end)))),
    ...section(counted(edge.evidence.length, "sentence"), edge.evidence, (index) => quote(sentences[index], ends)),
  ];
}

/** Paper cannot be clicked, so it gets every edge that the filters let by, with its first sentence. */
function printout() {
  const fact = (edge) =>
    html(
      "div",
      {},
      ...[...statementOf(edge), " ", aside(figuresOf(edge))],
      ...edge.evidence.slice(0, 1).map((index) => quote(sentences[index], endsOf(edge))),
    );
  const lone = nodesToMap().filter((node) => !node.links.length);
  return [
    ...(state.edges.length ? section(counted(state.edges.length, "edge"), state.edges, fact, Infinity) : []),
    ...(lone.length ? section(`${counted(lone.length, "node")} without edges`, lone, nameOf, Infinity) : []),
    ...sourceList(Infinity),
  ];
}

/** A sentence with the mentions of these nodes marked. Offsets count code points, as Python does. */
function quote([source, offset, text, page], named) {
  const characters = [...text];
  const spans = named.flatMap((node) =>
    node.mentions
      .filter(([where, start, end]) => where === source && start >= offset && end <= offset + characters.length)
      .map(([, start, end]) => ({ node, start: start - offset, end: end - offset })),
  );
  const parts = [];
  let done = 0;
  const take = (end) => characters.slice(done, (done = end)).join("");
  for (const { node, start, end } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) parts.push(take(start), html("mark", { style: colourOf(node) }, take(end)));
  }
  parts.push(take(characters.length));
  const origin = page ? `${documents[source]}, page ${page}` : documents[source];
  return html("blockquote", {}, html("div", { dir: directionOf(parts) }, ...parts), html("cite", {}, aside(origin)));
}

/** As in the view of documents, the words outside the marks decide, since a name may be foreign. */
function directionOf(parts) {
  const letters =
    parts
      .filter((part) => typeof part === "string")
      .join("")
      .match(/\p{L}/gu) ?? [];
  const rightToLeft = letters.filter((letter) => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/.test(letter));
  return letters.length ? (2 * rightToLeft.length > letters.length ? "rtl" : "ltr") : "auto";
}

/** A heading and a list that is built a page at a time, so that a long one costs nothing until it is read. */
function section(heading, items, show, firstPage = PAGE_LENGTH) {
  const list = html("ul", {});
  const extend = (length) => {
    const added = items
      .slice(list.children.length)
      .slice(0, length)
      .map((item) => html("li", { tabindex: -1 }, show(item)));
    list.append(...added);
    const left = items.length - list.children.length;
    Object.assign(more, { hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)` });
    return added[0];
  };
  const more = button(() => extend(PAGE_LENGTH).focus(), {});
  extend(firstPage);
  return [html("h3", {}, heading), list, more];
}
