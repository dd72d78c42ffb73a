// Pieces that several screens have.

import { element } from "../dom.js";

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
 * The countdown, the last day, and what must not be missed beside them.
 * @param {Row} row
 */
export function standing({ time_left: timeLeft, tone, when, remarks }) {
  return [
    element("p", "when", timeLeft && element("span", `pill ${tone}`, timeLeft), " ", element("span", {}, when)),
    ...remarks.map((remark) => element("p", "remark", remark)),
  ];
}
