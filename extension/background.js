// Opens the panel from the toolbar, keeps the badge current while the panel is closed, and has the menu entry.

import { getSummary } from "./panel/api.js";
import { showBadge } from "./panel/badge.js";
import { loadPairing } from "./panel/pairings.js";
import { handToPanel, sendSelection } from "./panel/selection.js";

async function updateBadge() {
  const pairing = await loadPairing();
  await showBadge(pairing ? await getSummary(pairing).catch(() => /** @type {const} */ ("unknown")) : "unpaired");
}

/**
 * The click brings the text as one line, which runs a table's cells and a heading's words into their neighbours.
 * It also lets the extension into that one tab, except in a PDF or another site's frame.
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab} [tab]
 */
async function selectedText({ selectionText = "", frameId = 0 }, tab) {
  if (tab?.id === undefined) return selectionText;
  const target = { tabId: tab.id, frameIds: [frameId] };
  const [frame] = await chrome.scripting.executeScript({ target, func: () => String(getSelection()) }).catch(() => []);
  return frame?.result || selectionText;
}

/**
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab} [tab]
 */
async function sendSelectedPolicy(click, tab) {
  // Chrome allows this only before the first await. If it refuses, the result waits for the panel.
  if (tab) chrome.sidePanel.open({ windowId: tab.windowId }).catch(console.warn);
  const { pageUrl = "" } = click;
  const host = URL.canParse(pageUrl) ? new URL(pageUrl).hostname : "";
  await handToPanel(await sendSelection({ host, text: await selectedText(click, tab) }));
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
