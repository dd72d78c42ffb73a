// The main screen: what is still returnable, the watch list, and all purchases.

import { button, element, redraw, sentence, update } from "../dom.js";
import { drafted, valueOf } from "../drafts.js";
import { search } from "../search.js";
import { buttonRow, emptyBox, heading, section, standing } from "./parts.js";

const PAGE = 50;

/**
 * How many rows each list shows. It outlives a visit to an order.
 * @type {Map<string, number>}
 */
const shown = new Map();

/** @param {Summary} summary @param {Lists} lists @param {boolean} showsAll @param {Run} run */
export function listScreen(summary, lists, showsAll, run) {
  const settings = element("a", { id: "settings", href: "#settings" }, "Shop rules and pairing");
  const account = summary.account && element("span", {}, element("bdi", {}, summary.account), " · ");
  const top = [...headline(lists), element("p", "muted", account, element("span", { id: "scan" }))];
  const foot = element("p", "foot", settings);
  if (!lists.rows.length) return [...top, emptyBox("No orders yet", ...sentence(summary.when_empty)), foot];
  const tabs = [tab("watch", "Return Watch", !showsAll), tab("all", "All purchases", showsAll)];
  return [
    ...top,
    element("nav", { ariaLabel: "Lists" }, ...tabs),
    ...(showsAll ? purchases(lists, run) : watched(lists, run)),
    foot,
  ];
}

/** @param {Lists} lists */
function headline({ returnable, undated, sections }) {
  const rest = undated && element("p", {}, undated);
  if (returnable) return [heading(element("span", "sum", returnable), " still returnable"), rest];
  return [heading(undated ?? (sections.length ? "Your returns" : "Nothing to return"))];
}

/** @param {string} name @param {string} label @param {boolean} isCurrent */
function tab(name, label, isCurrent) {
  return element("a", { id: `tab-${name}`, href: `#${name}`, ariaCurrent: isCurrent ? "page" : null }, label);
}

/** @param {Lists} lists @param {Run} run */
function watched({ sections, undated }, run) {
  if (!sections.length) {
    return undated
      ? [emptyBox("No known deadlines", "A window may still be running. Open an order under All purchases to find it.")]
      : [emptyBox("No open deadlines", "Closed orders are under All purchases.")];
  }
  return sections.map(({ heading: title, rows, lead }) =>
    section(
      title,
      lead && element("p", "lead muted", lead),
      paged(
        title,
        rows.map((row) => ({ row })),
        run,
      ),
    ),
  );
}

/** @param {Lists} lists @param {Run} run */
function purchases(lists, run) {
  const tally = element("p", { className: "tally muted", role: "status" });
  const results = element("div");
  const field = element("input", {
    id: "search",
    type: "search",
    ariaLabel: "Search purchases",
    placeholder: "Search shop, item or number",
  });
  const show = (/** @type {string} */ query) => {
    const found = search(lists, query);
    update(tally, `${found.length.toLocaleString("en")} ${found.length === 1 ? "purchase" : "purchases"}`);
    results.replaceChildren(found.length ? paged("all", found, run) : emptyBox("Nothing found", "Try fewer words."));
  };
  field.oninput = () => {
    shown.delete("all");
    show(valueOf(field.id));
  };
  show(drafted(field).value);
  return [field, tally, results];
}

/** @param {string} name @param {Entry[]} entries @param {Run} run */
function paged(name, entries, run) {
  const holder = element("div");
  const draw = () => {
    const limit = shown.get(name) ?? PAGE;
    const next = entries[limit]?.row.id;
    const showMore = () => {
      shown.set(name, limit + PAGE);
      draw();
      document.getElementById(next)?.focus();
    };
    const items = entries.slice(0, limit).map((entry) => rowItem(entry, run));
    redraw(holder, [
      element("ul", "rows", ...items),
      next && button("Show more", showMore, { id: `more-${next}`, className: "more" }),
    ]);
  };
  draw();
  return holder;
}

/** @param {Entry} entry @param {Run} run */
function rowItem({ row, note }, run) {
  const link = element(
    "a",
    { id: row.id, href: `#order/${row.key}`, className: row.is_open ? "box row" : "box row closed" },
    element("p", "line", element("bdi", "title", row.title), " ", element("span", "price", row.price)),
    element("p", "muted", element("bdi", {}, row.shop), ` · ${row.bought}`),
    ...standing(row),
    note && element("p", "note", "Note: ", element("bdi", {}, note)),
  );
  const buttons = buttonRow(row.id, row.buttons, run, row.title);
  return element("li", buttons ? "asking" : "", link, buttons);
}
