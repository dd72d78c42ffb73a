// One order: where it stands, why, and its history.

import { element } from "../dom.js";
import { actions, changesSection, noteForm } from "./actions.js";
import { courierSection } from "./courier.js";
import { backLink, heading, linkList, linked, section, standing } from "./parts.js";
import { instructionsSection, itemsSection, refundSection } from "./returns.js";
import { policyForm, windowForm } from "./teaching.js";

/** @param {Detail | null} detail @param {string} back @param {Run} run */
export function detailScreen(detail, back, run) {
  if (!detail) {
    return [
      backLink(back),
      heading("This order is gone"),
      element("p", "muted", "It was removed, or its shop is ignored."),
    ];
  }
  const { row, links } = detail;
  return [
    backLink(back),
    element(
      "div",
      "box order",
      element("div", "line", heading(element("bdi", {}, row.title)), element("span", "price", row.price)),
      element("p", "muted", element("bdi", {}, row.shop), " · ", element("span", "code", detail.code)),
      ...standing(row),
      detail.check_in && element("p", "remark", detail.check_in),
      evidence(detail),
      linkList(links),
      ...actions(detail, run),
    ),
    refundSection(detail, run),
    instructionsSection(detail),
    courierSection(detail, run),
    itemsSection(detail, run),
    changesSection(detail, run),
    detail.asks_window && section("Find its deadline", windowForm(detail, run), policyForm(detail, run)),
    section("Timeline", element("ol", "box timeline", ...detail.timeline.map(step))),
    facts(detail),
    detail.takes_policy && !detail.asks_window && section("Correct its window", policyForm(detail, run)),
    section("Note", noteForm(detail, run)),
  ];
}

/** @param {Detail} detail */
function evidence({ quote, date_sum: sum, reasons }) {
  const words = quote.map(({ text, is_marked: isMarked }) => (isMarked ? element("mark", {}, text) : text));
  return element(
    "div",
    "evidence",
    quote.length > 0 && element("blockquote", { dir: "auto" }, "“", ...words, "”"),
    sum && element("p", {}, ...terms(sum)),
    ...reasons.map((reason) => element("p", {}, reason)),
  );
}

/**
 * A narrow sum wraps before a sign, never inside a date.
 * @param {string} sum
 */
function terms(sum) {
  return sum.split(/ (?=[+=] )/).flatMap((term) => [element("strong", "term", term), " "]);
}

/** @param {Detail["timeline"][number]} event */
function step({ day, what, is_ahead: isAhead }) {
  return element("li", isAhead ? "ahead" : "", element("span", {}, what), " ", element("span", "muted", day));
}

/** @param {Detail} detail */
function facts({ facts: known, mails }) {
  const entries = Object.entries(known).flatMap(([label, values]) => [
    element("dt", {}, label),
    ...values.map((value) => element("dd", {}, value)),
  ]);
  if (mails.length)
    entries.push(element("dt", {}, "Mails"), ...mails.map((mail) => element("dd", {}, ...linked(mail))));
  return entries.length > 0 && section("Details", element("dl", "box", ...entries));
}
