// The pairings that this browser keeps, one for each account, and which of them is this tab's.

export const IS_EXTENSION = location.protocol === "chrome-extension:";

/** A tab stays with the account that it first showed. A new tab, and the badge, take the latest. */
export async function loadPairing() {
  const saved = await savedPairings();
  const own = globalThis.sessionStorage?.getItem("account") ?? null;
  const pairing = own === null ? saved.at(-1) : saved.find(({ account }) => account === own);
  if (pairing) globalThis.sessionStorage?.setItem("account", pairing.account);
  if (!saved.length) globalThis.sessionStorage?.removeItem("account");
  return pairing ?? null;
}

/**
 * It becomes this tab's, and replaces the account's earlier one in every tab.
 * @param {Pairing} pairing
 */
export async function addPairing(pairing) {
  const saved = await savedPairings();
  // The local account keeps its token when its first login gives it a name.
  const { account } = saved.find(({ token }) => token === pairing.token) ?? pairing;
  await save([...saved.filter((each) => each.account !== account), { ...pairing, account }]);
  sessionStorage.setItem("account", account);
}

/**
 * By its token, since another tab may have saved the account's new one.
 * @param {Pairing} refused
 */
export async function dropPairing(refused) {
  await save((await savedPairings()).filter(({ token }) => token !== refused.token));
}

export function dropAllPairings() {
  return save([]);
}

/** @param {() => unknown} listener */
export function onPairingsChanged(listener) {
  if (IS_EXTENSION) chrome.storage.local.onChanged.addListener(listener);
  else addEventListener("storage", listener);
}

/** @returns {Promise<Pairing[]>} */
async function savedPairings() {
  const saved = IS_EXTENSION ? (await chrome.storage.local.get("pairing")).pairing : localStorage.getItem("pairing");
  // Release 0.1.0 saved one pairing or null, and no account.
  const found = [(typeof saved === "string" && JSON.parse(saved)) || []].flat();
  return found.map((pairing) => ({ account: "", ...pairing }));
}

/** @param {Pairing[]} pairings */
async function save(pairings) {
  if (IS_EXTENSION) await chrome.storage.local.set({ pairing: JSON.stringify(pairings) });
  else localStorage.setItem("pairing", JSON.stringify(pairings));
}
