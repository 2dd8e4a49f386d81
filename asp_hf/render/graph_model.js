// The graph, and what the reader has done to it: filters, a search and a choice.

const { nodes, edges, documents, sentences } = JSON.parse(byId("graph").textContent);

/** `chosen` and `pointedAt` are each a node, an edge or null. `found` is null without a search. */
const state = { nodes, edges, chosen: null, pointedAt: null, found: null };

const isEdge = (item) => "head" in item;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const typeBoxes = (group) => all(`#filters [name="${group}"]`);

function linkUp() {
  const boxes = new Map(typeBoxes("node").map((box) => [box.value, box]));
  for (const node of nodes) {
    Object.assign(node, { box: boxes.get(node.type), edges: [], keys: [node.name, ...node.aliases].map(folded) });
  }
  for (const edge of edges) {
    [edge.head, edge.tail] = [nodes[edge.head], nodes[edge.tail]];
    for (const end of new Set([edge.head, edge.tail])) end.edges.push(edge);
  }
  // Everything that has room for only some nodes or edges takes the first.
  edges.sort(strongestFirst);
  for (const node of nodes) node.edges.sort(strongestFirst);
  nodes.sort((a, b) => b.edges.length - a.edges.length || b.mentions.length - a.mentions.length);
  nodes.forEach((node, rank) => (node.rank = rank));
}

const strongestFirst = (a, b) => (b.weight ?? 0) - (a.weight ?? 0) || (b.score ?? 0) - (a.score ?? 0);

function applyFilters() {
  const ticked = (group) => new Set(typeBoxes(group).flatMap((box) => (box.checked ? [box.value] : [])));
  const edgeTypes = ticked("edge");
  const reaches = (edge, name) => !(edge[name] < byId(name)?.valueAsNumber);
  for (const edge of edges) {
    const hasEnds = edge.head.box.checked && edge.tail.box.checked;
    edge.isShown = hasEnds && edgeTypes.has(edge.type) && reaches(edge, "score") && reaches(edge, "weight");
  }
  const keepsLone = typeBoxes("lone").every((box) => box.checked);
  for (const node of nodes) node.isShown = node.box.checked && (keepsLone || node.edges.some(isShown));
  Object.assign(state, { nodes: nodes.filter(isShown), edges: edges.filter(isShown) });
  if (!state.chosen?.isShown) state.chosen = null;
}

const isShown = (item) => item.isShown;

/** The nodes with a name that has every word of the query, whatever its case and accents. Exact names come first. */
function search(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  if (!words.length) return null;
  const isExact = (node) => node.keys.includes(words.join(" "));
  const found = nodes.filter((node) => node.keys.some((key) => words.every((word) => key.includes(word))));
  return found.sort((a, b) => isExact(b) - isExact(a));
}

/** An edge with its ends, or a node with its edges and their ends. */
function surroundingsOf(item) {
  const links = isEdge(item) ? [item] : item.edges.filter(isShown);
  return new Set([item, ...links, ...links.flatMap((edge) => [edge.head, edge.tail])]);
}
