// Opens the panel from the toolbar, and keeps the badge current while the panel is closed.

import { getSummary } from "./panel/api.js";
import { showBadge } from "./panel/badge.js";
import { loadPairing } from "./panel/pairing.js";

async function updateBadge() {
  const pairing = await loadPairing();
  await showBadge(pairing ? await getSummary(pairing).catch(() => /** @type {const} */ ("unknown")) : "unpaired");
}

async function start() {
  await chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
  await chrome.alarms.create("badge", { periodInMinutes: 1 });
  await updateBadge();
}

chrome.runtime.onInstalled.addListener(start);
chrome.runtime.onStartup.addListener(start);
chrome.alarms.onAlarm.addListener(updateBadge);
chrome.storage.onChanged.addListener(updateBadge);
