// What came of the last action. It stays until it is closed, so that nobody has to hurry to Undo.

import { button, byId, element, focusOn, sentence } from "./dom.js";

/** @param {string} message @param {{ isFailure?: boolean, undo?: (() => unknown) | null, draft?: string | null }} [options] */
export function showToast(message, { isFailure, undo, draft } = {}) {
  const box = element(
    "div",
    isFailure ? "toast failure" : "toast",
    element("p", {}, ...(isFailure ? sentence(message) : [message])),
    draft && element("a", { href: draft, target: "_blank", rel: "noreferrer" }, "Open the draft"),
    undo && button("Undo", undo),
    button("×", hideToast, { ariaLabel: "Close", className: "close" }),
  );
  hideToast();
  byId("toast").append(box);
}

/** For when its cause has passed. */
export function hideFailure() {
  if (byId("toast").querySelector(".failure")) hideToast();
}

export function hideToast() {
  if (byId("toast").contains(document.activeElement)) focusOn("");
  byId("toast").replaceChildren();
}
