// Chooses the screen, keeps it current, and carries out what the user asks.

import { requestScan, sendCommand } from "./api.js";
import { showBadge } from "./badge.js";
import { byId, focusOn, ignoreHeldEnter, redraw, update } from "./dom.js";
import { forgetDrafts } from "./drafts.js";
import { Feed } from "./feed.js";
import { checkedPairing } from "./link.js";
import { IS_EXTENSION, addPairing, dropAllPairings, dropPairing, loadPairing, onPairingsChanged } from "./pairings.js";
import { detailScreen } from "./screens/detail.js";
import { listScreen } from "./screens/lists.js";
import { bannerBox, bannerOf, waitingScreen } from "./screens/banners.js";
import { pairScreen } from "./screens/pair.js";
import { selectionScreen } from "./screens/selection.js";
import { settingsScreen } from "./screens/settings.js";
import { receiveSelections } from "./selection.js";
import { hideFailure, hideToast, showToast } from "./toast.js";

const POLL_MS = 2000;
const FIRST_LIST = { hash: "#watch", scrollY: 0, focus: "" };
const REFUSED = "The worker no longer accepts this pairing. Run `mailbot pair` for a new link.";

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
let lastList = FIRST_LIST;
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
    summary?.account,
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
  await followPairing();
  const [asked, hadFailed] = [feed, feed?.failure];
  await asked?.load(openKey());
  if (asked?.failure?.isWrongToken) {
    if (asked === feed) whyUnpaired = REFUSED;
    await dropPairing(asked.pairing);
    await followPairing();
  }
  if (hadFailed && !asked?.failure) hideFailure();
  draw();
}

/** Any tab may have renewed or ended this one's pairing. Nothing of an account that it leaves stays behind. */
async function followPairing() {
  const pairing = await loadPairing();
  if (!pairing) forgetDrafts(); // also in a tab that was elsewhere at the time
  if (JSON.stringify(pairing) === JSON.stringify(feed?.pairing ?? null)) return;
  if (feed && feed.pairing.account !== pairing?.account) {
    forgetDrafts();
    [selection, lastList] = [null, FIRST_LIST];
    history.replaceState(null, "", FIRST_LIST.hash);
  }
  feed = pairing && new Feed(pairing);
  if (feed) whyUnpaired = "";
  clearToast();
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
async function run(request, confirmation) {
  const asked = feed;
  if (!asked || document.body.classList.contains("sending")) return false;
  document.body.classList.add("sending");
  try {
    const result = await (typeof request === "string" ? sendCommand(asked.pairing, request) : request(asked.pairing));
    const { done, message, undo, draft, details, orders } = result;
    if (!done) throw new Error(message);
    const isAboutCourier = typeof request === "string" && /^(pickup|confirm|cancel) /.test(request);
    await (details?.length && orders && !isAboutCourier ? showInstructions(orders[0].order_key) : reload());
    undoOfferedAt = undo ? asked.lists?.decisions : undefined;
    if (feed === asked) showToast(confirmation ?? message, { undo: undo ? () => run(undo) : null, draft });
    return true;
  } catch (error) {
    showFailure(error);
    reload(); // so that the end of an outage is noticed, and takes the message away
    return false;
  } finally {
    document.body.classList.remove("sending");
  }
}

/**
 * How to return stands on the order, where it is still to be found at the post office.
 * @param {string} key
 */
async function showInstructions(key) {
  const oldURL = location.href;
  if (openKey() !== key) history.pushState(null, "", `#order/${key}`);
  await (oldURL === location.href ? reload() : navigate({ oldURL }));
  focusOn("instructions");
  document.getElementById("instructions")?.scrollIntoView({ block: "nearest" });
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
  await addPairing(await checkedPairing(pasted));
  history.replaceState(null, "", location.hash === "#selection" ? location.hash : "#watch");
  await reload();
}

async function unpair() {
  await dropAllPairings();
  await reload();
}

/** A pairing link that was opened rather than pasted. Its token leaves the address bar at once. */
async function pairFromAddressBar() {
  const link = location.href;
  if (!location.hash.startsWith("#token=")) return;
  history.replaceState(null, "", "#watch");
  await pair(link).catch(showFailure);
}

/** @param {{ oldURL: string }} event */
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

history.scrollRestoration = "manual";
byId("refresh").onclick = refresh;
addEventListener("hashchange", navigate);
addEventListener("keydown", ignoreHeldEnter);
await followPairing();
await pairFromAddressBar();
onPairingsChanged(reload);
if (IS_EXTENSION) await receiveSelections(showSelection);
poll();
