// The ways to give an order a deadline: a usual window in one tap, any number of days, or the shop's policy page.

import { sendCommand } from "../api.js";
import { button, element, form } from "../dom.js";
import { drafted, sendDraft, valueOf } from "../drafts.js";
import { buttonRow } from "./parts.js";

const STARTS = { delivery: "from delivery", shipping: "from shipping", order: "from the order" };

/** @param {Detail} detail @param {Run} run */
export function windowForm({ row, mails, windows, ask, is_being_checked: isBeingChecked }, run) {
  const days = element("input", {
    id: `days-${row.key}`,
    type: "number",
    min: "1",
    max: "3650",
    required: true,
    placeholder: "45",
  });
  const options = Object.entries(STARTS).map(([value, label]) => element("option", { value }, label));
  const starts = element("select", { id: `starts-${row.key}`, ariaLabel: "Counted from" }, ...options);
  const check = isBeingChecked
    ? element("p", "muted", "Its mail is waiting to be read again.")
    : button("Check its mail again", () => run(`check ${row.key}`, "A deadline will show here if its mail has one."));
  const save = (/** @type {string} */ typed) =>
    run(`policy ${row.key} ${Number(typed)} days from ${valueOf(starts.id)}`);
  return form(
    "box fields",
    () => sendDraft(days.id, save),
    element("label", { htmlFor: days.id }, "Days to return at ", element("bdi", {}, row.shop)),
    buttonRow("window", windows, run),
    element("div", "inline", drafted(days), drafted(starts)),
    element("button", { id: "teach" }, "Use for all its orders"),
    button(ask.label, () => run(ask.command)),
    mails.length > 0 && check,
  );
}

/** @param {Detail} detail @param {Run} run */
export function policyForm({ row }, run) {
  const field = element("textarea", {
    id: `policy-${row.key}`,
    rows: 3,
    required: true,
    placeholder: "The whole page will do",
  });
  return form(
    "box fields",
    () => sendDraft(field.id, (page) => run((pairing) => sendCommand(pairing, `policy ${row.key} says`, page))),
    element("label", { htmlFor: field.id }, "Paste the return policy of ", element("bdi", {}, row.shop)),
    drafted(field),
    element("button", { id: "policy-save" }, "Read its window"),
  );
}
