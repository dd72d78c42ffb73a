// Pieces that several screens have.

import { button, element } from "../dom.js";

/**
 * It can take the focus, so that a screen reader announces each new screen.
 * @param {Child[]} children
 */
export function heading(...children) {
  return element("h1", { tabIndex: -1 }, ...children);
}

/** @param {string} title @param {Child[]} children */
export function section(title, ...children) {
  return element("section", {}, element("h2", {}, title), ...children);
}

/** @param {string} hash */
export function backLink(hash) {
  return element("a", { id: "back", className: "back", href: hash }, "Back");
}

/** @param {string} title @param {Child[]} advice */
export function emptyBox(title, ...advice) {
  return element("div", "empty", element("h2", {}, title), element("p", "muted", ...advice));
}

/**
 * @param {string} id its own on the page
 * @param {Reply[]} replies
 * @param {Run} run
 * @param {string} [about] for a screen reader, where the same buttons recur
 */
export function buttonRow(id, replies, run, about) {
  const buttons = replies.map(({ label, command }) =>
    button(label, () => run(command), { id: `${id} ${label}`.replaceAll(" ", "-") }),
  );
  const group = about ? { role: "group", ariaLabel: about } : {};
  return buttons.length > 0 && element("div", { className: "buttons", ...group }, ...buttons);
}

/**
 * With its host beside it, since a mail chose where it leads.
 * @param {Link} link
 */
export function linked({ label, url, host }) {
  if (!url) return [label];
  return [element("a", { href: url, target: "_blank", rel: "noreferrer" }, label), " ", element("span", "muted", host)];
}

/** @param {string} title @param {string} text @param {HTMLElement} action */
export function entry(title, text, action) {
  return [element("div", {}, element("bdi", "title", title), element("p", "muted", text)), action];
}

/** @param {Link[]} links */
export function linkList(links) {
  return links.length > 0 && element("ul", "links", ...links.map((link) => element("li", {}, ...linked(link))));
}

/**
 * The countdown, the last day, and what must not be missed beside them.
 * @param {Row} row
 */
export function standing({ pill, tone, when, remarks, courier }) {
  return [
    element("p", "when", pill && element("span", `pill ${tone}`, pill), " ", element("span", {}, when)),
    courier && element("p", "when", element("span", "pill calm courier", courier)),
    ...remarks.map((remark) => element("p", "remark", remark)),
  ];
}
