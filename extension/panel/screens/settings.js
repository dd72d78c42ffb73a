// The windows that the user has taught, and which worker this is paired with.

import { button, element } from "../dom.js";
import { placesSection } from "./courier.js";
import { backLink, entry, heading, section } from "./parts.js";

const NO_RULES = "None yet. Open an order that has no deadline to teach its shop's window.";

/** @param {import("../feed.js").Feed} feed @param {string} back @param {Run} run @param {() => unknown} unpair */
export function settingsScreen({ pairing, summary, lists }, back, run, unpair) {
  const rules = lists?.rules.map(({ shop, window: length, forget }, place) => {
    const properties = { id: `rule-${place}`, className: "small", ariaLabel: `Remove the rule for ${shop}` };
    return element(
      "li",
      "box line",
      ...entry(
        shop,
        length,
        button("Remove", () => run(forget), properties),
      ),
    );
  });
  const leave = button("Unpair", unpair, { className: "small" });
  const paired = entry(summary?.account ?? "Your worker", new URL(pairing.address).host, leave);
  return [
    backLink(back),
    heading("Shop rules and pairing"),
    rules &&
      section("Your rules", rules.length ? element("ul", "rows", ...rules) : element("p", "box muted", NO_RULES)),
    lists?.places && placesSection(lists.places, run),
    section("Paired with", element("div", "box line", ...paired)),
    element("p", "tally muted", "Unpairing signs every tab of this browser out, of every account."),
  ];
}
