// The graph, and what the reader has done to it: filters, a search and a choice.

const { nodes, edges, documents, sentences, isNetwork } = JSON.parse(byId("graph").textContent);

/**
 * `nodes` and `edges` are those on the map. `chosen` and `pointedAt` are each a node, an edge or null. `found` is null
 * without a search.
 */
const state = { nodes, edges, chosen: null, pointedAt: null, found: null };

const isEdge = (item) => "head" in item;
const typeBoxes = (group) => all(`#filters [name="${group}"]`);

// Unicode does not take these letters apart into a plain one and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const folded = (text) =>
  text
    .replace(/['‘’ʼʻ`´]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/\p{Pd}/gu, " ")
    .replace(/[^\0-~]/g, (letter) => PLAIN[letter] ?? letter);

function linkUp() {
  for (const [group, items] of Object.entries({ node: nodes, edge: edges })) {
    const boxes = new Map(typeBoxes(group).map((box) => [box.value, box]));
    for (const item of items) item.box = boxes.get(item.type);
  }
  for (const node of nodes) Object.assign(node, { edges: [], keys: [node.name, ...node.aliases].map(folded) });
  // Everything that has room for only some nodes or edges takes the first.
  for (const edge of edges.sort(strongestFirst)) {
    [edge.head, edge.tail] = [nodes[edge.head], nodes[edge.tail]];
    for (const end of endsOf(edge)) end.edges.push(edge);
  }
  nodes.forEach((node, number) => (node.number = number));
}

const endsOf = (edge) => [...new Set([edge.head, edge.tail])];
const strongestFirst = (a, b) => (b.weight ?? 0) - (a.weight ?? 0) || (b.score ?? 0) - (a.score ?? 0);
const byEdges = (a, b) => b.links.length - a.links.length;
const byMentions = (a, b) => b.mentions.length - a.mentions.length;

/** A node's `links` are those of its edges that the filters let by. */
function applyFilters() {
  const least = { score: byId("score")?.valueAsNumber, weight: byId("weight")?.valueAsNumber };
  for (const edge of edges) {
    const isTicked = [edge, edge.head, edge.tail].every((item) => item.box.checked);
    edge.isShown = isTicked && !(edge.score < least.score) && !(edge.weight < least.weight);
  }
  for (const node of nodes) Object.assign(node, { isShown: node.box.checked, links: node.edges.filter(isShown) });
  nodes.sort((a, b) => (isNetwork && byMentions(a, b)) || byEdges(a, b) || byMentions(a, b) || a.number - b.number);
  state.edges = edges.filter(isShown);
  if (!state.chosen?.isShown) state.chosen = null;
}

/** A node without edges is on the map only if the reader asks for it. */
function nodesToMap() {
  const asked = new Set([state.chosen, ...(state.found ?? [])]);
  const keepsLone = byId("lone")?.checked ?? true;
  return nodes.filter((node) => node.isShown && (keepsLone || node.links.length || asked.has(node)));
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
  const links = isEdge(item) ? [item] : item.links;
  return new Set([item, ...links, ...links.flatMap(endsOf)]);
}
