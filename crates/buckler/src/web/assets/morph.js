// Brings the page in line with new markup, keeping the nodes that are already there, and with them the focus,
// half-typed text, open dialogs and scroll positions.

import { isAheadOfDraft } from "./edits.js";

/**
 * @param {Element} root
 * @param {string} html The new contents of `root`.
 */
export function morph(root, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  morphChildren(root, template.content);
  // Moving a node blurs it.
  if (focused instanceof HTMLElement && focused.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * What a node must share with another to stand for it. A die typed for one prompt never passes to the next.
 * @param {Node} node
 */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const prompt = node.nodeName === "FORM" ? node.getAttribute("data-command")?.match(/"prompt":\s*"[^"]*"/) : "";
  return [node.nodeName, node.getAttribute("id"), node.getAttribute("name"), node.getAttribute("type"), prompt].join();
}

/** @param {Node} node */
function look(node) {
  return identity(node) + (node instanceof Element ? node.classList[0] : "");
}

/** @param {Node} node */
function landmark(node) {
  if (!(node instanceof Element)) return look(node);
  if (node.nodeName === "BUTTON") return look(node) + node.textContent;
  const inner = node.querySelector("[id], [name], summary");
  return look(node) + (inner ? identity(inner) + (inner.nodeName === "SUMMARY" ? inner.textContent : "") : "");
}

/**
 * Pairs each new node with an old one, by the closest likeness first.
 * @param {ChildNode[]} olds
 * @param {ChildNode[]} news
 */
function pair(olds, news) {
  /** @type {Map<ChildNode, ChildNode>} */
  const pairs = new Map();
  const spare = new Set(olds);
  for (const likeness of [landmark, look, identity]) {
    /** @type {Map<string, ChildNode[]>} */
    const alike = new Map();
    for (const old of spare) {
      const key = likeness(old);
      if (!alike.get(key)?.push(old)) alike.set(key, [old]);
    }
    for (const fresh of news) {
      const old = pairs.has(fresh) ? undefined : alike.get(likeness(fresh))?.shift();
      if (!old) continue;
      pairs.set(fresh, old);
      spare.delete(old);
    }
  }
  return { pairs, spare };
}

/**
 * @param {Element} parent
 * @param {ParentNode} model
 */
function morphChildren(parent, model) {
  const olds = [...parent.childNodes].filter((node) => !(node instanceof Element && node.hasAttribute("data-keep")));
  const news = [...model.childNodes];
  const { pairs, spare } = pair(olds, news);
  // A form's field may be named `remove`, which hides the form's own method.
  for (const node of spare) parent.removeChild(node);
  let next = parent.firstChild;
  for (const fresh of news) {
    while (next instanceof Element && next.hasAttribute("data-keep")) next = next.nextSibling;
    const node = pairs.get(fresh) ?? fresh;
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (node instanceof Element && fresh instanceof Element && node !== fresh) morphElement(node, fresh);
    else if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
  }
}

/**
 * @param {Element} element
 * @param {Element} model
 */
function morphElement(element, model) {
  if (element.isEqualNode(model) && !element.querySelector("[data-draft]")) return;
  const settle = holdValue(element);
  const opens = element instanceof HTMLDialogElement || element instanceof HTMLDetailsElement;
  for (const name of new Set([...element.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if ((opens && name === "open") || name === "data-pending" || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  morphChildren(element, model);
  settle?.();
}

/**
 * A field keeps what the user put in it; otherwise it follows the server.
 * @param {Element} field
 * @returns {(() => void) | undefined} What to do once the field's markup is new.
 */
function holdValue(field) {
  // The server has already heard what a drafted field holds, so a change in its markup is news.
  const drafted = field.closest("[data-draft]") !== null && field !== document.activeElement;
  // This markup was drawn before the latest keystrokes.
  const isStale = isAheadOfDraft(field);
  if (field instanceof HTMLSelectElement) {
    const preset = () => ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
    const [chosen, before] = [field.value, preset()];
    return () => {
      const follows = !isStale && (chosen === before || (drafted && preset() !== before));
      const kept = !follows && [...field.options].some((option) => option.value === chosen);
      if (!field.multiple) field.value = kept ? chosen : (preset() ?? "");
    };
  }
  if (field instanceof HTMLInputElement && (field.type === "checkbox" || field.type === "radio")) {
    const [checked, before] = [field.checked, field.defaultChecked];
    return () => {
      if (!isStale && field.defaultChecked !== before && checked === before) field.checked = field.defaultChecked;
    };
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const [typed, before] = [field.value, field.defaultValue];
    return () => {
      if (isStale || field.defaultValue === before || (typed !== before && !drafted)) return;
      if (typed === field.defaultValue) return;
      field.value = field.defaultValue;
      // Tab has just selected it, for the next key to replace.
      if (field === document.activeElement) field.select();
    };
  }
  return undefined;
}
