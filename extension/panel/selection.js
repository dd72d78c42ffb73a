// A policy that the user selected on a shop's page: sent by the menu entry, and handed to the panel with its result.

import { getLists, getShops, sendCommand } from "./api.js";
import { loadPairing } from "./pairings.js";

/**
 * Sends it to the chosen shop, or else to the one whose site it is from. With neither, the text goes nowhere.
 * @param {{ host: string, text: string }} selected
 * @param {string} [chosen] a shop's handle
 * @returns {Promise<SelectedPolicy>}
 */
export async function sendSelection({ host, text }, chosen) {
  /** @type {SelectedPolicy} */
  const selection = { host, text, shops: [], shop: null, result: null, decisions: null };
  try {
    const pairing = await loadPairing();
    if (!pairing) throw new Error("The sidebar was not paired yet.");
    const { own, all } = await getShops(pairing, host);
    selection.shops = all;
    const shop = chosen ? all.find(({ handle }) => handle === chosen) : own;
    if (shop) {
      selection.result = await sendCommand(pairing, `policy ${shop.handle} says`, text);
      selection.shop = shop;
      selection.decisions = (await getLists(pairing)).decisions;
    }
  } catch (error) {
    selection.result ??= { done: false, message: /** @type {Error} */ (error).message, undo: null };
  }
  return selection;
}

/**
 * Session storage is memory alone, so the text never reaches the disk.
 * @param {SelectedPolicy} selection
 */
export function handToPanel(selection) {
  return chrome.storage.session.set({ selection });
}

/**
 * The panel may open before or after a selection is handed over.
 * @param {(selection: SelectedPolicy) => void} show
 */
export async function receiveSelections(show) {
  const take = (/** @type {unknown} */ selection) => {
    if (!selection) return;
    chrome.storage.session.remove("selection");
    show(/** @type {SelectedPolicy} */ (selection));
  };
  chrome.storage.session.onChanged.addListener(({ selection }) => take(selection?.newValue));
  take((await chrome.storage.session.get("selection")).selection);
}
