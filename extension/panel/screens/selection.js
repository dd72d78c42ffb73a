// What came of a policy that was selected on a page, or the question which shop it is for.

import { button, element, form, sentence } from "../dom.js";
import { drafted } from "../drafts.js";
import { sendSelection } from "../selection.js";
import { backLink, heading, section } from "./parts.js";

const EXCERPT = 300;

/**
 * @param {SelectedPolicy} selection
 * @param {number} decisions how many the worker has now
 * @param {Run} run
 * @param {(selection: SelectedPolicy) => void} show
 */
export function selectionScreen(selection, decisions, run, show) {
  const { host, text, shop, result } = selection;
  const undo = async () => (await run(result?.undo ?? "")) && show({ ...selection, shop: null, result: null });
  const canUndo = Boolean(result?.undo) && decisions === selection.decisions;
  const excerpt = text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text;
  return [
    backLink("#watch"),
    shop ? heading("Policy for ", element("bdi", {}, shop.name)) : heading("Whose policy is this?"),
    result &&
      element(
        "div",
        "box fields",
        result.done ? element("p", {}, result.message) : element("p", "problem", ...sentence(result.message)),
        canUndo && button("Undo", undo, { id: "undo-selection" }),
      ),
    !result?.done && shopForm(selection, show),
    section(
      host ? `Selected on ${host}` : "Selected text",
      element("blockquote", { className: "box excerpt", dir: "auto" }, excerpt),
    ),
  ];
}

/** @param {SelectedPolicy} selection @param {(selection: SelectedPolicy) => void} show */
function shopForm(selection, show) {
  const { shop, shops, result } = selection;
  const send = async (/** @type {string | undefined} */ chosen) => show(await sendSelection(selection, chosen));
  if (shop) return null; // the text is at fault, and another shop would not mend it
  if (result) return button("Try again", () => send(undefined), { className: "more" });
  if (!shops.length) return element("p", "box muted", "You have no orders yet, so there is no shop to use it for.");
  const options = shops.map(({ name, handle }) => element("option", { value: handle }, name));
  const field = element(
    "select",
    { id: `shop-${selection.host}`, required: true },
    element("option", { value: "" }, "Choose…"),
  );
  field.append(...options);
  return form(
    "box fields",
    () => send(field.value),
    element("label", { htmlFor: field.id }, "Shop"),
    drafted(field),
    element("button", { id: "send-selection", className: "main" }, "Read its window"),
  );
}
