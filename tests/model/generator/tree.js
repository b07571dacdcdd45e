// Walks and copies a pack's tree. Nodes such as types are shared, and a copy shares them likewise.

const isNode = (value) => typeof value === "object" && value !== null;

/** Every object under `root`, once each. */
export function nodesOf(root, found = new Set()) {
  if (!isNode(root) || found.has(root)) return found;
  found.add(root);
  for (const child of Object.values(root)) nodesOf(child, found);
  return found;
}

export const mentions = (root, name) => [...nodesOf(root)].some((node) => Object.values(node).includes(name));

/** A copy with each string, and each key of an object, put through `rewrite`. */
export function copyTree(root, rewrite = (text) => text, copies = new Map()) {
  if (typeof root === "string") return rewrite(root);
  if (!isNode(root)) return root;
  if (!copies.has(root)) {
    const copyOf = (child) => copyTree(child, rewrite, copies);
    copies.set(root, Array.isArray(root) ? root.map(copyOf) : Object.fromEntries(Object.entries(root).map(([key, child]) => [rewrite(key), copyOf(child)])));
  }
  return copies.get(root);
}
