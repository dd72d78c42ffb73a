// The ways to give an order a deadline: a usual window in one tap, any number of days, or the shop's policy page.

import { button, element, form } from "../dom.js";
import { sending } from "./actions.js";

const STARTS = { delivery: "from delivery", shipping: "from shipping", order: "from the order" };

/** @param {string} key the order's @param {Reply[]} replies @param {Run} run */
export function taps(key, replies, run) {
  const buttons = replies.map(({ label, command }, place) =>
    button(label, () => run(command), { id: `tap-${key}-${place}` }),
  );
  return element("div", "buttons taps", ...buttons);
}

/** @param {Detail} detail @param {Run} run */
export function windowForm({ row, mails, windows, ask, is_being_checked: isBeingChecked }, run) {
  const days = element("input", {
    id: "days",
    type: "number",
    min: "1",
    max: "3650",
    required: true,
    placeholder: "45",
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
    taps(row.key, windows, run),
    element("div", "inline", days, starts),
    element("button", { id: "teach" }, "Use for all its orders"),
    button(ask.label, () => run(ask.command)),
    mails.length > 0 && check,
  );
}

/** @param {Detail} detail @param {Run} run */
export function policyForm({ row }, run) {
  const field = element("textarea", { id: "policy", rows: 3, required: true, placeholder: "The whole page will do" });
  return form(
    "box fields",
    () => sending(field, () => run(`policy ${row.key} says`, undefined, field.value)),
    element("label", { htmlFor: field.id }, "Paste the return policy of ", element("bdi", {}, row.shop)),
    field,
    element("button", { id: "policy-save" }, "Read its window"),
  );
}
