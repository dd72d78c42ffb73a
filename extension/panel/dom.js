// Building and replacing elements. Strings only ever become text.

import { lastingField } from "./drafts.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties or just the class
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const own = typeof properties === "string" ? { className: properties } : properties;
  const made = Object.assign(document.createElement(tag), own);
  made.append(...present(children));
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} label @param {() => unknown} act @param {Partial<HTMLButtonElement>} [properties] */
export function button(label, act, properties) {
  // The second half of a double click would land on whichever button has taken this one's place.
  const onclick = (/** @type {MouseEvent} */ event) => void (event.detail < 2 && act());
  return element(
    "button",
    { type: "button", id: `button ${label}`.replaceAll(" ", "-"), onclick, ...properties },
    label,
  );
}

/** @param {string} className @param {() => unknown} submit @param {Child[]} children */
export function form(className, submit, ...children) {
  const made = element("form", className, ...children);
  made.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return made;
}

/**
 * A sentence with its `commands` set as code.
 * @param {string} text
 */
export function sentence(text) {
  return text.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));
}

/**
 * Leaves equal content alone, so that a screen reader does not repeat it.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function update(parent, ...children) {
  const fresh = element("div", {}, ...children);
  if (fresh.textContent !== parent.textContent) parent.replaceChildren(...fresh.childNodes);
}

/**
 * Replaces the content under the user's hands: the focus, open forms and unsaved text all stay.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function redraw(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  const opened = [...parent.querySelectorAll("details[open]")];
  const fresh = element("div", {}, ...children);
  let standIn = null;
  for (const field of /** @type {NodeListOf<Field>} */ (fresh.querySelectorAll("[data-drafted]:not(select)"))) {
    const kept = lastingField(field);
    if (kept === focused) standIn = field;
    else if (kept !== field) field.replaceWith(kept);
  }
  if (focused && standIn) replaceAround(focused, standIn, parent);
  else parent.replaceChildren(...fresh.childNodes);
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  if (focused && !standIn) focusOn(focused.id);
}

/**
 * A field that leaves the page even for a moment loses its place in a date, its open picker and a half-composed word.
 * So it and its ancestors stay, and they get the siblings of their stand-ins.
 * @param {Element} kept
 * @param {Element} standIn
 * @param {HTMLElement} root
 */
function replaceAround(kept, standIn, root) {
  const [own, fresh] = /** @type {HTMLElement[]} */ ([kept.parentElement, standIn.parentElement]);
  const siblings = [...fresh.childNodes];
  const place = siblings.indexOf(standIn);
  for (const node of [...own.childNodes]) if (node !== kept) node.remove();
  kept.before(...siblings.slice(0, place));
  kept.after(...siblings.slice(place + 1));
  own.onsubmit = fresh.onsubmit;
  if (own !== root) replaceAround(own, fresh, root);
}

/**
 * Or on the heading, if that element is gone or folded away.
 * @param {string} id
 */
export function focusOn(id) {
  for (const target of [document.querySelector("h1"), document.getElementById(id)])
    target?.focus({ preventScroll: true });
}

/**
 * A held Enter would press a button again and again, or whichever gets the focus next.
 * @param {KeyboardEvent} event
 */
export function ignoreHeldEnter(event) {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => child || []);
}
