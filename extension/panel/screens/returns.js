// An order's way back: its items, how to send them, and the money for them.

import { addRefund } from "../api.js";
import { element } from "../dom.js";
import { foldedForm } from "./actions.js";
import { buttonRow, linkList, section } from "./parts.js";

/** @param {Detail} detail @param {Run} run */
export function itemsSection({ items, question }, run) {
  const rows = items.map(({ text, price, state, is_open: isOpen, buttons }, place) =>
    element(
      "li",
      {},
      element("p", "line", element("bdi", isOpen ? "title" : "muted", text), " ", element("span", "price", price)),
      state && element("p", "when", element("span", isOpen ? "pill state soon" : "pill state calm", state)),
      buttonRow(`item-${place}`, buttons, run, text),
    ),
  );
  return (
    (rows.length > 0 || question) &&
    section(
      "Items",
      question && element("p", "box question soon", question),
      rows.length > 0 && element("ol", "box items", ...rows),
    )
  );
}

/** @param {Detail} detail */
export function instructionsSection({ instructions }) {
  if (!instructions) return null;
  const lines = instructions.lines.map((line) => element("p", {}, line));
  const made = section("How to return", element("div", "box fields", ...lines, linkList(instructions.links)));
  return Object.assign(made, { id: "instructions", tabIndex: -1 });
}

/** @param {Detail} detail @param {Run} run */
export function refundSection({ row, refund }, run) {
  if (!refund) return null;
  const { headline, sentences, buttons, sum_label: label } = refund;
  const field = { id: `sum-${row.key}`, inputMode: "decimal", maxLength: 30, placeholder: "45.50" };
  const save = (/** @type {string} */ typed) => run((pairing) => addRefund(pairing, row.key, typed));
  return section(
    "Refund",
    element(
      "div",
      "box refund",
      headline && element("p", {}, element("span", "pill now", headline)),
      ...sentences.map((each) => element("p", {}, each)),
      buttonRow("refund", buttons, run),
      label && foldedForm("Enter a sum that came", label, field, save),
    ),
  );
}
