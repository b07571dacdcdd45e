// Describes the page as plain objects, and patches the document to match, so that focus, scrolling and half-typed
// text outlive the world's updates. A string only ever becomes a text node.

/**
 * `key` tells siblings apart, `vars` sets CSS variables, `onNAME` listens, and `mounted` is given the new element.
 * @typedef {Record<string, unknown> & { key?: string | number, vars?: Record<string, number> }} Props
 */
/** @typedef {{ tag: string, props: Props, children: Part[] }} View */
/** @typedef {View | string} Part */
/** @typedef {Part | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const SVG = "http://www.w3.org/2000/svg";

/** What each node was last drawn from. @type {WeakMap<Node, Part>} */
const drawn = new WeakMap();

/**
 * @param {string} selector A tag and its classes: `button.primary`.
 * @param {Props} props
 * @param {Child[]} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  const allClasses = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: allClasses || undefined }, children: flatten(children) };
}

/**
 * What is left out keeps its place as empty text, so that its siblings keep their elements.
 * @param {Child} child
 * @returns {Part[]}
 */
function flatten(child) {
  return Array.isArray(child) ? child.flatMap(flatten) : [child || ""];
}

/**
 * Gives a function that redraws the page before the next frame.
 * @param {() => Child} view
 */
export function mount(view) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      patchChildren(document.body, flatten(view()));
    });
  };
}

/** @param {Part | undefined} part @param {number} index */
function identity(part, index) {
  if (typeof part !== "object") return `text ${index}`;
  return part.props.key === undefined ? `${part.tag} ${index}` : `${part.tag} key ${part.props.key}`;
}

/** @param {Element} parent @param {Part[]} parts */
function patchChildren(parent, parts) {
  const wanted = new Set(parts.map(identity));
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const [index, node] of [...parent.childNodes].entries()) {
    const id = identity(drawn.get(node), index);
    if (drawn.has(node) && wanted.has(id) && !kept.has(id)) kept.set(id, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [index, part] of parts.entries()) {
    const id = identity(part, index);
    const node = kept.get(id) ?? create(parent, part);
    kept.delete(id);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    patch(node, part);
  }
}

/** @param {Element} parent @param {Part} part */
function create(parent, part) {
  if (typeof part === "string") return document.createTextNode("");
  const isDrawing = part.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, part.tag) : document.createElement(part.tag);
}

/** @param {Node} node @param {Part} part */
function patch(node, part) {
  const before = drawn.get(node);
  if (before === part) return;
  drawn.set(node, part);
  if (typeof part === "string") {
    node.nodeValue = part;
    return;
  }
  const element = /** @type {HTMLElement} */ (node);
  const { value, mounted, ...props } = part.props;
  const old = typeof before === "object" ? before.props : {};
  for (const name of Object.keys({ ...old, ...props })) {
    if (!["key", "value", "mounted"].includes(name) && old[name] !== props[name]) setProp(element, name, props[name]);
  }
  patchChildren(element, part.children);
  // After the children, since a list can take only a value that it has an option for.
  if (value !== undefined && (!before || Reflect.get(element, "value") !== value)) Reflect.set(element, "value", value);
  if (!before && typeof mounted === "function") mounted(element);
}

/** @param {HTMLElement} element @param {string} name @param {unknown} value */
function setProp(element, name, value) {
  if (name === "vars") {
    for (const [variable, number] of Object.entries(value ?? {}))
      element.style.setProperty(`--${variable}`, `${number}`);
  } else if (name.startsWith("on")) {
    Reflect.set(element, name, value ?? null);
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, String(value));
  }
}

/**
 * The props of an input whose text is kept elsewhere.
 * @param {string} value
 * @param {(text: string) => void} change
 * @returns {Props}
 */
export function bound(value, change) {
  return {
    value,
    oninput: (/** @type {Event} */ event) => change(/** @type {HTMLInputElement} */ (event.target).value),
  };
}

/**
 * The props of a form that the page handles itself.
 * @param {() => unknown} submit
 * @returns {Props}
 */
export function submits(submit) {
  return {
    autocomplete: "off",
    onsubmit: (/** @type {Event} */ event) => {
      event.preventDefault();
      submit();
    },
  };
}

/** @param {string} selector @param {Props} props @param {Child[]} children */
export function button(selector, props, ...children) {
  return h(`button${selector}`, { type: "button", ...props }, children);
}
