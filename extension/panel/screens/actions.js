// The buttons and forms of an order. Each sends the command that a reply would hold.

import { button, element, form } from "../dom.js";

const STARTS = { delivery: "from delivery", shipping: "from shipping", order: "from the order" };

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
export function windowForm({ row, mails, is_being_checked: isBeingChecked }, run) {
  const days = element("input", {
    id: "days",
    type: "number",
    min: "1",
    max: "3650",
    required: true,
    placeholder: "30",
  });
  const options = Object.entries(STARTS).map(([value, label]) => element("option", { value }, label));
  const starts = element("select", { id: "starts", ariaLabel: "Counted from" }, ...options);
  const check = isBeingChecked
    ? element("p", "muted", "Its mail is waiting to be read again.")
    : button("Check its mail again", () => run(`check ${row.key}`, "A deadline will show here if its mail has one."));
  return form(
    "box fields",
    () => run(`policy ${row.key} ${days.valueAsNumber} days from ${starts.value}`),
    element("label", { htmlFor: days.id }, "Days to return at ", element("bdi", {}, row.shop)),
    element("div", "inline", days, starts),
    element("button", { id: "teach" }, "Use for all its orders"),
    mails.length > 0 && check,
  );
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
async function sending(field, send) {
  field.removeAttribute("data-edited");
  const isDone = await send();
  field.toggleAttribute("data-edited", !isDone);
  return isDone;
}
