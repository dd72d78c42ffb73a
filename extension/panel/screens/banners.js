// What is wrong, and what to do about it.

import { element, sentence } from "../dom.js";
import { backLink, heading } from "./parts.js";

/** @param {import("../feed.js").Feed} feed @returns {Banner | null} */
export function bannerOf({ failure, summary }) {
  if (!failure) return summary?.banner ?? null;
  const title = failure.isOffline ? "The worker is offline" : "The worker could not answer";
  return { title, text: `${failure.message} The sidebar reconnects by itself.`, is_fault: true };
}

/** @param {Banner | null} banner */
export function bannerBox(banner) {
  if (!banner) return null;
  const text = element("p", {}, ...sentence(banner.text));
  return element("div", banner.is_fault ? "banner now" : "banner soon", element("strong", {}, banner.title), text);
}

/** @param {boolean} hasFailed @param {string | null} back */
export function waitingScreen(hasFailed, back) {
  const title = heading(hasFailed ? "Waiting for the worker…" : "Loading…");
  title.className = "loading";
  const settings = element("a", { id: "settings", href: "#settings" }, "Change the pairing");
  return [back && backLink(back), title, hasFailed && !back && element("p", "foot", settings)];
}
