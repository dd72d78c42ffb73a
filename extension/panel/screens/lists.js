// The main screen: what is still returnable, the watch list, and all purchases.

import { button, element, redraw, sentence, update } from "../dom.js";
import { emptyBox, heading, section, standing } from "./parts.js";
import { taps } from "./teaching.js";

const PAGE = 50;

// Both outlive a visit to an order.
let query = "";
/**
 * How many rows each list shows.
 * @type {Map<string, number>}
 */
const shown = new Map();

/** @param {Summary} summary @param {Lists} lists @param {boolean} showsAll @param {Run} run */
export function listScreen(summary, lists, showsAll, run) {
  const title = lists.returnable
    ? heading(element("span", "sum", lists.returnable), " still returnable")
    : heading(lists.sections.length ? "Your returns" : "Nothing to return");
  const settings = element("a", { id: "settings", href: "#settings" }, "Shop rules and pairing");
  const top = [title, element("p", { id: "scan", className: "muted" })];
  const foot = element("p", "foot", settings);
  if (!lists.rows.length) return [...top, emptyBox("No orders yet", ...sentence(summary.when_empty)), foot];
  const tabs = [tab("watch", "Return Watch", !showsAll), tab("all", "All purchases", showsAll)];
  return [
    ...top,
    element("nav", { ariaLabel: "Lists" }, ...tabs),
    ...(showsAll ? purchases(lists) : watched(lists, run)),
    foot,
  ];
}

/** @param {string} name @param {string} label @param {boolean} isCurrent */
function tab(name, label, isCurrent) {
  return element("a", { id: `tab-${name}`, href: `#${name}`, ariaCurrent: isCurrent ? "page" : null }, label);
}

/** @param {Lists} lists @param {Run} run */
function watched({ sections, rows }, run) {
  if (!sections.length) return [emptyBox("No open deadlines", "Closed and undated orders are under All purchases.")];
  const byKey = new Map(rows.map((row) => [row.key, row]));
  return sections.map(({ heading: title, keys, lead }) => {
    const own = keys.flatMap((key) => byKey.get(key) ?? []);
    return section(
      title,
      lead && element("p", "lead muted", lead),
      paged(title, own, (row) => watchedItem(row, run)),
    );
  });
}

/** @param {Lists} lists */
function purchases({ rows }) {
  const tally = element("p", { className: "tally muted", role: "status" });
  const results = element("div");
  const field = element("input", {
    id: "search",
    type: "search",
    value: query,
    ariaLabel: "Search purchases",
    placeholder: "Search shop, item or number",
  });
  const search = () => {
    const words = bareWords(query);
    const found = rows.filter((row) => words.every((word) => row.words.includes(word)));
    update(tally, `${found.length.toLocaleString("en")} ${found.length === 1 ? "purchase" : "purchases"}`);
    results.replaceChildren(
      found.length ? paged("all", found, rowItem) : emptyBox("Nothing found", "Try fewer words."),
    );
  };
  field.oninput = () => {
    query = field.value;
    shown.delete("all");
    search();
  };
  search();
  return [field, tally, results];
}

/**
 * As the worker treats a row's `words`.
 * @param {string} text
 */
function bareWords(text) {
  const letters = text.normalize("NFKD").toLowerCase();
  return letters.replace(/[^\p{L}\p{N}\s]/gu, "").split(/\s+/);
}

/** @param {string} name @param {Row[]} rows @param {(row: Row) => HTMLElement} item */
function paged(name, rows, item) {
  const holder = element("div");
  const draw = () => {
    const limit = shown.get(name) ?? PAGE;
    const showMore = () => {
      shown.set(name, limit + PAGE);
      draw();
      document.getElementById(rows[limit].key)?.focus();
    };
    const more =
      rows.length > limit && button("Show more", showMore, { id: `more-${rows[limit].key}`, className: "more" });
    redraw(holder, [element("ul", "rows", ...rows.slice(0, limit).map(item)), more]);
  };
  draw();
  return holder;
}

/** @param {Row} row @param {Run} run */
function watchedItem(row, run) {
  const item = rowItem(row);
  if (!row.answers.length) return item;
  item.className = "asking";
  item.append(Object.assign(taps(row.key, row.answers, run), { role: "group", ariaLabel: row.title }));
  return item;
}

/** @param {Row} row */
function rowItem(row) {
  const link = element(
    "a",
    { id: row.key, href: `#order/${row.key}`, className: row.is_open ? "box row" : "box row closed" },
    element("p", "line", element("bdi", "title", row.title), " ", element("span", "price", row.price)),
    element("p", "muted", element("bdi", {}, row.shop), ` · ${row.bought}`),
    ...standing(row),
  );
  return element("li", {}, link);
}
