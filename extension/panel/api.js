// Requests to the worker.

const PATIENCE_MS = 15_000;
const COMMAND_PATIENCE_MS = 60_000; // one for a courier waits for Uber
const UNAUTHORIZED = 401;
const NOT_FOUND = 404;

/** Its message says what to do. */
export class ApiError extends Error {
  /** @param {string} message @param {number} [status] absent when nothing answered */
  constructor(message, status) {
    super(message);
    this.isOffline = status === undefined;
    this.isWrongToken = status === UNAUTHORIZED;
    this.isNotFound = status === NOT_FOUND;
  }
}

/** @param {Access} access @param {string} path @param {object} [body] */
async function request({ address, token }, path, body) {
  let response, answer;
  try {
    response = await fetch(new URL(`api/${path}`, address), {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }) },
      body: body && JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(path === "commands" ? COMMAND_PATIENCE_MS : PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    const { host, protocol } = new URL(address);
    const hosted = protocol === "https:" ? " there, with `MAILBOT_PUBLIC_URL` set to that address" : "";
    throw new ApiError(`Return Watch does not answer at ${host}. Start \`mailbot run\`${hosted}.`);
  }
  if (!response.ok) throw new ApiError(answer.detail, response.status);
  return answer;
}

/** @type {(access: Access) => Promise<Summary>} */
export const getSummary = (access) => request(access, "sidebar/summary");

/** @type {(pairing: Pairing) => Promise<Lists>} */
export const getLists = (pairing) => request(pairing, "sidebar/lists");

/** @type {(pairing: Pairing, key: string) => Promise<Detail>} */
export const getDetail = (pairing, key) => request(pairing, `sidebar/orders/${encodeURIComponent(key)}`);

/** @type {(pairing: Pairing, key: string, change: string) => Promise<Result>} */
export const undoChange = (pairing, key, change) => request(pairing, `sidebar/orders/${key}/undo`, { change });

/** @type {(pairing: Pairing, key: string, typed: string) => Promise<Result>} */
export const addRefund = (pairing, key, typed) => request(pairing, `sidebar/orders/${key}/refunds`, { typed });

/** @type {(pairing: Pairing, host: string) => Promise<{ own: Shop | null, all: Shop[] }>} */
export const getShops = (pairing, host) => request(pairing, `sidebar/shops?${new URLSearchParams({ host })}`);

/** @type {(pairing: Pairing) => Promise<unknown>} */
export const requestScan = (pairing) => request(pairing, "scan", {});

/**
 * @param {Pairing} pairing
 * @param {string} command
 * @param {string} [page] what follows `policy SHOP says`. It keeps its lines, which the worker never takes for commands
 * @returns {Promise<Result>}
 */
export async function sendCommand(pairing, command, page) {
  // A line break in a note would start a second command.
  const line = command.replace(/[\s\p{Cc}]+/gu, " ");
  const text = page ? `${line} ${page}` : line;
  return (await request(pairing, "commands", { text })).results[0];
}
