// The buttons and forms of an order. Each sends the command that a reply would hold.

import { button, element, form } from "../dom.js";

/** @param {Detail} detail @param {Run} run */
export function actions({ row, buttons, undo, today, last_day: lastDay, asks_delivery: asksDelivery }, run) {
  const ready = buttons.map(({ label, command }, place) =>
    button(label, () => run(command), { className: place === 0 ? "main" : "" }),
  );
  const setDeadline = (/** @type {string} */ day) => run(`deadline ${row.key} ${day}`);
  const setDelivery = (/** @type {string} */ day) => run(`delivered ${row.key} ${day}`);
  return [
    ready.length > 0 && element("div", "buttons", ...ready),
    dateForm("Set date", "Last day to return", { id: "deadline", defaultValue: lastDay ?? "" }, setDeadline),
    asksDelivery && dateForm("Has it arrived?", "Delivered on", { id: "delivered", max: today }, setDelivery),
    undo && button(undo.label, () => run(undo.command), { id: "undo", className: "plain" }),
  ];
}

/**
 * @param {string} title
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 * @param {(day: string) => Promise<boolean>} save
 */
function dateForm(title, label, properties, save) {
  const field = element("input", { type: "date", required: true, max: "2999-12-31", ...properties });
  const summary = element("summary", { id: `${field.id}-summary` }, title);
  const submit = async () => {
    if (!(await sending(field, () => save(field.value)))) return;
    document.getElementById(`${field.id}-form`)?.removeAttribute("open");
    document.getElementById(summary.id)?.focus();
  };
  const line = element("div", "inline", field, element("button", { id: `${field.id}-save` }, "Save"));
  const fields = form("fields", submit, element("label", { htmlFor: field.id }, label), line);
  return element("details", { id: `${field.id}-form` }, summary, fields);
}

/** @param {Detail} detail @param {Run} run */
export function noteForm({ row, note }, run) {
  const field = element("textarea", {
    id: "note",
    rows: 2,
    maxLength: 1000,
    defaultValue: note ?? "",
    ariaLabel: "Note",
    placeholder: "Such as: the receipt is in the box",
  });
  const submit = () => {
    const text = field.value.trim();
    if (text !== (note ?? "")) sending(field, () => run(`note ${row.key} ${text || "forget"}`));
  };
  return form("box fields", submit, field, element("button", { id: "note-save" }, "Save note"));
}

/**
 * Once it is sent, a field follows the worker again, through an Undo too.
 * @param {HTMLElement} field
 * @param {() => Promise<boolean>} send
 */
export async function sending(field, send) {
  field.removeAttribute("data-edited");
  const isDone = await send();
  field.toggleAttribute("data-edited", !isDone);
  return isDone;
}
