// Building and replacing elements. Strings only ever become text.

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
  const edited = /** @type {NodeListOf<HTMLInputElement>} */ (parent.querySelectorAll("[data-edited]"));
  const opened = parent.querySelectorAll("details[open]");
  parent.replaceChildren(...present(children));
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, value, selectionStart, selectionEnd } of edited) {
    const field = /** @type {HTMLInputElement | null} */ (document.getElementById(id));
    if (!field) continue;
    Object.assign(field, { value }, typeof selectionStart === "number" && { selectionStart, selectionEnd });
    field.dataset.edited = "";
  }
  if (focused) focusOn(focused.id);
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
 * Lets `redraw` tell what the user has typed and not yet sent.
 * @param {HTMLElement} parent
 */
export function trackEdits(parent) {
  parent.addEventListener("input", ({ target }) => /** @type {Element} */ (target).setAttribute("data-edited", ""));
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => child || []);
}
