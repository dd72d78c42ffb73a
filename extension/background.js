// Opens the panel from the toolbar, keeps the badge current while the panel is closed, and has the menu entry.

import { getSummary } from "./panel/api.js";
import { showBadge } from "./panel/badge.js";
import { loadPairing } from "./panel/pairing.js";
import { handToPanel, sendSelection } from "./panel/selection.js";

async function updateBadge() {
  const pairing = await loadPairing();
  await showBadge(pairing ? await getSummary(pairing).catch(() => /** @type {const} */ ("unknown")) : "unpaired");
}

/**
 * The click itself brings the text and the page's address, so no access to the page is needed.
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab} [tab]
 */
async function sendSelectedPolicy({ selectionText = "", pageUrl = "" }, tab) {
  // Chrome allows this only before the first await. If it refuses, the result waits for the panel.
  if (tab) chrome.sidePanel.open({ windowId: tab.windowId }).catch(console.warn);
  const host = URL.canParse(pageUrl) ? new URL(pageUrl).hostname : "";
  await handToPanel(await sendSelection({ host, text: selectionText }));
}

async function start() {
  chrome.contextMenus.removeAll(() =>
    chrome.contextMenus.create({ id: "policy", title: "Use as this shop’s return policy", contexts: ["selection"] }),
  );
  await chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
  await chrome.alarms.create("badge", { periodInMinutes: 1 });
  await updateBadge();
}

chrome.runtime.onInstalled.addListener(start);
chrome.runtime.onStartup.addListener(start);
chrome.contextMenus.onClicked.addListener(sendSelectedPolicy);
chrome.alarms.onAlarm.addListener(updateBadge);
chrome.storage.onChanged.addListener(updateBadge);
