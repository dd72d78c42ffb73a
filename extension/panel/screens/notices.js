// What is wrong, and what to do about it.

import { element, sentence } from "../dom.js";
import { backLink, heading } from "./parts.js";

/** @param {import("../feed.js").Feed} feed @returns {Notice | null} */
export function noticeOf({ failure, glance }) {
  if (!failure) return glance?.notice ?? null;
  const title = failure.isOffline ? "The worker is offline" : "The worker could not answer";
  return { title, text: `${failure.message} The sidebar reconnects by itself.`, is_fault: true };
}

/** @param {Notice | null} notice */
export function noticeBox(notice) {
  if (!notice) return null;
  const text = element("p", {}, ...sentence(notice.text));
  return element("div", notice.is_fault ? "notice now" : "notice soon", element("strong", {}, notice.title), text);
}

/** @param {boolean} hasFailed @param {string | null} back */
export function waitingScreen(hasFailed, back) {
  const title = heading(hasFailed ? "Waiting for the worker…" : "Loading…");
  title.className = "loading";
  const settings = element("a", { id: "settings", href: "#settings" }, "Change the pairing");
  return [back && backLink(back), title, hasFailed && !back && element("p", "foot", settings)];
}
