// Chooses the screen, keeps it current, and carries out what the user asks.

import { requestScan, sendCommand } from "./api.js";
import { showBadge } from "./badge.js";
import { byId, focusOn, redraw, trackEdits, update } from "./dom.js";
import { Feed } from "./feed.js";
import { IS_EXTENSION, checkedPairing, loadPairing, savePairing } from "./pairing.js";
import { detailScreen } from "./screens/detail.js";
import { listScreen } from "./screens/lists.js";
import { bannerBox, bannerOf, waitingScreen } from "./screens/banners.js";
import { pairScreen } from "./screens/pair.js";
import { selectionScreen } from "./screens/selection.js";
import { settingsScreen } from "./screens/settings.js";
import { receiveSelections } from "./selection.js";
import { hideToast, showToast } from "./toast.js";

const POLL_MS = 2000;

/** @type {Feed | null} */
let feed = null;
let whyUnpaired = "";
/** @type {SelectedPolicy | null} */
let selection = null;
/**
 * What the screen was last drawn from.
 * @type {unknown[]}
 */
let drawnFrom = [];
/** Where Back leads. */
let lastList = { hash: "#watch", scrollY: 0, focus: "" };
/**
 * How many decisions there were when Undo was offered.
 * @type {number | undefined}
 */
let undoOfferedAt;

const openKey = () => /^#order\/(\w+)$/.exec(location.hash)?.[1] ?? "";
const isOnList = () => !openKey() && !["#settings", "#selection"].includes(location.hash);

/** @returns {Child[]} */
function screen() {
  if (!feed) return pairScreen(pair, whyUnpaired);
  const { summary, lists, detail, detailKey, failure } = feed;
  if (location.hash === "#settings") return settingsScreen(feed, lastList.hash, run, unpair);
  if (!summary || !lists) return waitingScreen(Boolean(failure), null);
  if (selection && location.hash === "#selection")
    return selectionScreen(selection, lists.decisions, run, showSelection);
  if (!openKey()) return listScreen(summary, lists, location.hash === "#all", run);
  if (detailKey !== openKey()) return waitingScreen(Boolean(failure), lastList.hash);
  return detailScreen(detail, lastList.hash, run);
}

function draw() {
  const { summary, lists, detail, detailKey, failure } = feed ?? {};
  const sources = [
    feed,
    location.hash,
    lists,
    JSON.stringify(detail),
    detailKey,
    !failure,
    summary?.when_empty,
    selection,
  ];
  if (sources.some((source, place) => source !== drawnFrom[place])) redraw(byId("screen"), screen());
  drawnFrom = sources;
  update(byId("banner"), feed && bannerBox(bannerOf(feed)));
  const scan = document.getElementById("scan");
  if (scan) update(scan, failure ? "Offline" : summary?.scan);
  byId("refresh").hidden = !feed;
  if (undoOfferedAt !== undefined && undoOfferedAt !== lists?.decisions) clearToast();
  if (IS_EXTENSION && feed) showBadge((!failure && summary) || "unknown");
}

async function reload() {
  await feed?.load(openKey());
  if (feed?.failure?.isWrongToken) {
    await unpair("The worker no longer accepts this pairing. Run `mailbot pair` for a new link.");
  }
  draw();
}

function clearToast() {
  undoOfferedAt = undefined;
  hideToast();
}

/** @param {unknown} error */
function showFailure(error) {
  clearToast();
  showToast(/** @type {Error} */ (error).message, { isFailure: true });
}

/** @type {Run} */
async function run(command, confirmation, page) {
  if (!feed || document.body.classList.contains("sending")) return false;
  document.body.classList.add("sending");
  try {
    const { done, message, undo, draft } = await sendCommand(feed.pairing, command, page);
    if (!done) throw new Error(message);
    await reload();
    undoOfferedAt = undo ? feed?.lists?.decisions : undefined;
    showToast(confirmation ?? message, { undo: undo ? () => run(undo) : null, draft });
    return true;
  } catch (error) {
    showFailure(error);
    return false;
  } finally {
    document.body.classList.remove("sending");
  }
}

/** @param {SelectedPolicy} latest */
function showSelection(latest) {
  selection = latest;
  location.hash = "#selection";
  reload();
}

async function refresh() {
  if (feed?.summary?.can_scan) await requestScan(feed.pairing).catch(showFailure);
  await reload();
}

/** @param {string} pasted */
async function pair(pasted) {
  const pairing = await checkedPairing(pasted);
  await savePairing(pairing);
  feed = new Feed(pairing);
  history.replaceState(null, "", location.hash === "#selection" ? location.hash : "#watch");
  await reload();
}

async function unpair(why = "") {
  [feed, whyUnpaired] = [null, why];
  await savePairing(null);
  clearToast();
  draw();
}

/** A pairing link that was opened rather than pasted. Its token leaves the address bar at once. */
async function pairFromAddressBar() {
  const link = location.href;
  if (!location.hash.startsWith("#token=")) return;
  history.replaceState(null, "", "#watch");
  await pair(link).catch(showFailure);
}

/** @param {HashChangeEvent} event */
async function navigate({ oldURL }) {
  const from = new URL(oldURL).hash || "#watch";
  const wasOnList = ["#watch", "#all"].includes(from);
  if (wasOnList) lastList = { hash: from, scrollY, focus: document.activeElement?.id ?? "" };
  clearToast();
  await pairFromAddressBar();
  draw();
  const isBack = isOnList() && !wasOnList;
  scrollTo(0, isBack ? lastList.scrollY : 0);
  if (isBack || !isOnList()) focusOn(isBack ? lastList.focus : "");
  await reload();
}

async function poll() {
  if (!document.hidden) await reload();
  setTimeout(poll, POLL_MS);
}

const saved = await loadPairing();
feed = saved && new Feed(saved);
history.scrollRestoration = "manual";
trackEdits(byId("screen"));
byId("refresh").onclick = refresh;
addEventListener("hashchange", navigate);
await pairFromAddressBar();
if (IS_EXTENSION) await receiveSelections(showSelection);
poll();
