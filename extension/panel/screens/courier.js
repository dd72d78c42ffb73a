// A courier for a return, and the places that it goes between.

import { button, element, form } from "../dom.js";
import { drafted, sendDraft } from "../drafts.js";
import { buttonRow, entry, linkList, section } from "./parts.js";

const ABOUT_PLACES = "The courier collects at “home”, and takes the parcel to any other place.";

/** @param {Detail} detail @param {Run} run */
export function courierSection({ courier }, run) {
  if (!courier) return null;
  const { message, lines, links, buttons, needs_places: needsPlaces } = courier;
  return section(
    "Courier",
    element(
      "div",
      "box fields courier",
      element("p", {}, message),
      ...lines.map((line) => element("p", line.startsWith("Careful") ? "remark" : "muted", line)),
      linkList(links),
      buttonRow("courier", buttons, run),
      needsPlaces && element("a", { id: "to-places", href: "#settings" }, "Save your home and a drop-off place"),
    ),
  );
}

/** @param {Place[]} places @param {Run} run */
export function placesSection(places, run) {
  const rows = places.map(({ name, address, forget }, index) => {
    const properties = { id: `place-${index}`, className: "small", ariaLabel: `Remove ${name}` };
    const remove = button("Remove", () => run(forget), properties);
    return element("li", "box line", ...entry(name, address, remove));
  });
  const hasHome = places.some(({ name }) => name.toLowerCase() === "home");
  return section("Courier places", rows.length > 0 && element("ul", "rows places", ...rows), placeForm(hasHome, run));
}

/** @param {boolean} hasHome @param {Run} run */
function placeForm(hasHome, run) {
  const name = element("input", {
    id: "place-name",
    required: true,
    maxLength: 40,
    pattern: "[^:,]+",
    title: "A name without a colon or comma",
    defaultValue: hasHome ? "" : "home",
    placeholder: "Parcel shop",
  });
  const address = element("textarea", {
    id: "place-address",
    rows: 3,
    required: true,
    maxLength: 300,
    placeholder: "12 Oak St, Springfield, IL 62704, US, +1 217 555 0142",
  });
  const save = (/** @type {string} */ typed) =>
    sendDraft(name.id, (called) => run(`place ${called}: ${typed.trim().replaceAll("\n", ", ")}`));
  return form(
    "box fields",
    () => sendDraft(address.id, save),
    element("p", "muted", ABOUT_PLACES),
    element("label", { htmlFor: name.id }, "Name"),
    drafted(name),
    element("label", { htmlFor: address.id }, "Address and phone number"),
    drafted(address),
    element("button", { id: "place-save" }, "Save place"),
  );
}
