// Changing the page in place, so that nothing half done is lost.

/**
 * The element with an id, which the page is known to have.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function the(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no ${id}.`);
  return element;
}

/**
 * @param {string} html As the server made it.
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Makes one element like another, keeping its focus, its scrolling, what is unfolded in it and what
 * is being typed into it.
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  if (old.hasAttribute("data-kept") || (old.isEqualNode(fresh) && !old.closest("form"))) return;
  const isHis = (/** @type {string} */ name) => name === "open" || name === "style";
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !isHis(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement && old.closest("[data-draft]")) {
    old.checked = fresh.checked;
    if (old.type !== "checkbox" && old !== document.activeElement) old.value = fresh.value;
  }
  morphChildren(old, fresh);
}

/**
 * Children with ids are matched by those, and the others by their order.
 * @param {Element} old
 * @param {ParentNode} fresh
 */
export function morphChildren(old, fresh) {
  const idOf = (/** @type {Node} */ node) => (node instanceof Element ? node.id : "");
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  for (const child of [...old.childNodes]) {
    if (idOf(child) && !ids.has(idOf(child))) child.remove();
  }
  const named = new Map([...old.children].map((child) => [child.id, child]));
  /** @type {ChildNode | null} */
  let next = old.firstChild;
  for (const node of wanted) {
    const id = idOf(node);
    /** @type {ChildNode | null | undefined} */
    const match = id ? named.get(id) : next && !idOf(next) ? next : null;
    named.delete(id);
    if (!match || match.nodeName !== node.nodeName) {
      old.insertBefore(node, next);
      continue;
    }
    if (match === next) next = match.nextSibling;
    else old.insertBefore(match, next);
    if (match instanceof Element && node instanceof Element) morph(match, node);
    else match.nodeValue = node.nodeValue;
  }
  while (next) {
    /** @type {ChildNode} */
    const spare = next;
    next = spare.nextSibling;
    spare.remove();
  }
}

/**
 * What this tab remembers through a reload. A browser may refuse to store anything.
 * @param {string} name
 * @param {() => Storage} store
 * @returns {string | null}
 */
export function recall(name, store = () => sessionStorage) {
  try {
    return store().getItem(name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value
 * @param {() => Storage} store
 */
export function remember(name, value, store = () => sessionStorage) {
  try {
    if (value === null) store().removeItem(name);
    else store().setItem(name, value);
  } catch {
    // Then a reload forgets it, and nothing worse.
  }
}
