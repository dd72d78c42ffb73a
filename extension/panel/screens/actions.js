// The buttons and forms of an order. Each sends the command that a reply would hold.

import { undoChange } from "../api.js";
import { button, element, form } from "../dom.js";
import { drafted, hasDraft, sendDraft } from "../drafts.js";
import { buttonRow, section } from "./parts.js";

/** @param {Detail} detail @param {Run} run */
export function actions(detail, run) {
  const { row, buttons, today, last_day: lastDay, delivered_on: deliveredOn, asks_delivery: asksDelivery } = detail;
  /** @type {(verb: string, title: string, label: string, day: string | null, max: string) => HTMLElement} */
  const dateForm = (verb, title, label, day, max) => {
    const field = { id: `${verb}-${row.key}`, type: "date", defaultValue: day ?? "", max };
    return foldedForm(title, label, field, (typed) => run(`${verb} ${row.key} ${typed}`));
  };
  const arrival = deliveredOn ? "Has it arrived on another day?" : "Has it arrived?";
  return [
    buttonRow("order", buttons, run),
    dateForm("deadline", "Set date", "Last day to return", lastDay, "2999-12-31"),
    asksDelivery && dateForm("delivered", arrival, "Delivered on", deliveredOn, today),
  ];
}

/**
 * One field, folded away until it is wanted.
 * @param {string} title
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 * @param {(typed: string) => Promise<boolean>} save
 */
export function foldedForm(title, label, properties, save) {
  const field = drafted(element("input", { required: true, autocomplete: "off", ...properties }));
  const summary = element("summary", { id: `${field.id}-summary` }, title);
  const submit = async () => {
    if (!(await sendDraft(field.id, save))) return;
    document.getElementById(`${field.id}-form`)?.removeAttribute("open");
    document.getElementById(summary.id)?.focus();
  };
  const line = element("div", "inline", field, element("button", { id: `${field.id}-save` }, "Save"));
  const fields = form("fields", submit, element("label", { htmlFor: field.id }, label), line);
  return element("details", { id: `${field.id}-form`, open: hasDraft(field.id) }, summary, fields);
}

/** @param {Detail} detail @param {Run} run */
export function noteForm({ row, note }, run) {
  const field = element("textarea", {
    id: `note-${row.key}`,
    rows: 2,
    maxLength: 1000,
    defaultValue: note ?? "",
    ariaLabel: "Note",
    placeholder: "Such as: the receipt is in the box",
  });
  const save = async (/** @type {string} */ typed) =>
    typed.trim() === (note ?? "") || run(`note ${row.key} ${typed.trim() || "forget"}`);
  const submit = () => sendDraft(field.id, save);
  return form("box fields", submit, drafted(field), element("button", { id: "note-save" }, "Save note"));
}

/**
 * Each button has an id of its own, so the focus never passes to the one that takes its place.
 * @param {Detail} detail
 * @param {Run} run
 */
export function changesSection({ row, changes }, run) {
  const entries = changes.map(({ id, label }) => {
    const undo = () => run((pairing) => undoChange(pairing, row.key, id));
    return element("li", {}, button(label, undo, { id: `undo-${id}`, className: "plain" }));
  });
  return entries.length > 0 && section("Your changes", element("ul", "box changes", ...entries));
}
