// The worker's address and token: read from a pasted link, and checked.

import { ApiError, getSummary } from "./api.js";
import { IS_EXTENSION } from "./pairings.js";

const LINK = /(https?:\/\/(?:(?!https?:)[^\s#"'<>])+)#token=([\w%~-]+)/i;

/**
 * Gives the pairing once its worker has accepted it, or throws an error that says what to do.
 * @param {string} text
 */
export async function checkedPairing(text) {
  const pairings = pairingsIn(text);
  if (!pairings.length) throw new Error("That is not the link. Copy the whole last line that `mailbot pair` prints.");
  for (const pairing of pairings) {
    try {
      return { ...pairing, account: (await getSummary(pairing)).account ?? "" };
    } catch (error) {
      if (!(error instanceof ApiError && error.isWrongToken)) throw error;
    }
  }
  throw new Error("This link is cut short or out of date. Run `mailbot pair` again, and copy all of its last line.");
}

/** A space in a paste may end the link, or be where a terminal wrapped it, so each of the two is a reading. */
function pairingsIn(/** @type {string} */ text) {
  const visible = text.replace(/\p{Cf}/gu, "");
  return [visible, visible.replace(/\s/g, "")].flatMap((reading) => {
    const [, address, token] = LINK.exec(reading) ?? [];
    if (!URL.canParse(address)) return [];
    return {
      // The served page may call only its own worker, by whichever name the browser reached it.
      address: new URL(".", IS_EXTENSION ? address : location.href).href,
      token: new URLSearchParams(`token=${token}`).get("token") ?? "",
    };
  });
}
