// The panel beside the map: a list of nodes, or the details and sentences of what is chosen.

const PAGE_LENGTH = 40;
const panel = byId("panel");

const nameOf = (node) => html("bdi", {}, node.name);
const aside = (text) => html("bdi", { class: "aside" }, text);
const arrowOf = (edge) => (edge.symmetric ? "↔" : "→");
const colourOf = (node) => node.box.parentElement.getAttribute("style");

function button(onClick, attributes, ...content) {
  const node = html("button", attributes, ...content);
  node.addEventListener("click", onClick);
  return node;
}

function showPanel() {
  const { chosen } = state;
  const back = button(() => goTo(null), {}, state.found ? "← Matches" : "← All nodes");
  panel.replaceChildren(...(chosen ? [back, ...(isEdge(chosen) ? edgeDetails : nodeDetails)(chosen)] : nodeList()));
  panel.scrollTop = 0;
}

function nodeList() {
  if (!state.found)
    return section(`${counted(state.nodes.length, "node")}, best connected first`, state.nodes, nodeButton);
  const shown = state.found.filter(isShown);
  const hidden = state.found.length - shown.length;
  const heading = shown.length ? `${counted(shown.length, "node")} found` : "No node found";
  return section(hidden ? `${heading}; the filters hide ${hidden.toLocaleString("en")}` : heading, shown, nodeButton);
}

function nodeButton(node) {
  const type = html("small", { style: colourOf(node) }, node.type);
  return button(() => goTo(node), {}, nameOf(node), type, aside(counted(node.edges.filter(isShown).length, "edge")));
}

function edgeButton(edge) {
  const figure = edge.weight ?? edge.score?.toFixed(2) ?? "";
  return button(() => goTo(edge), {}, ...statementOf(edge), aside(figure));
}

function statementOf(edge) {
  return [nameOf(edge.head), " ", html("small", {}, edge.type), ` ${arrowOf(edge)} `, nameOf(edge.tail)];
}

function nodeDetails(node) {
  const links = node.edges.filter(isShown);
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
    ...quotes(evidence, [node], 3),
    ...section(counted(links.length, "edge"), links, edgeButton),
  ];
}

function edgeDetails(edge) {
  const ends = [...new Set([edge.head, edge.tail])];
  const figures = [
    edge.score !== undefined && `score ${edge.score.toFixed(2)}`,
    edge.weight !== undefined && counted(edge.weight, "shared sentence"),
  ];
  return [
    html("h2", {}, ...statementOf(edge)),
    html("p", {}, figures.filter(Boolean).join(" · ")),
    html("div", { class: "row" }, ...ends.map((end) => button(() => goTo(end), { style: colourOf(end) }, nameOf(end)))),
    ...quotes(edge.evidence, ends),
  ];
}

function quotes(evidence, named, firstPage) {
  return section(counted(evidence.length, "sentence"), evidence, (index) => quote(sentences[index], named), firstPage);
}

/** A sentence with the mentions of these nodes marked. Offsets count code points, as Python does. */
function quote([source, offset, text], named) {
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
  const origin = /^\d+$/.test(documents[source]) ? `document ${documents[source]}` : documents[source];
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
