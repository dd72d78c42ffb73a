// What the worker last said, kept current.

import { ApiError, getDetail, getSummary, getLists } from "./api.js";

export class Feed {
  /** @type {Summary | null} */ summary = null;
  /** @type {Lists | null} */ lists = null;
  /** @type {Detail | null} */ detail = null;
  /** @type {ApiError | null} */ failure = null;
  /** The order that `detail` was asked for. With no `detail`, it is gone. */
  detailKey = "";
  #queue = Promise.resolve();

  /** @param {Pairing} pairing */
  constructor(pairing) {
    this.pairing = pairing;
  }

  /**
   * One at a time, so that a slow old answer never replaces a newer one.
   * @param {string} key the open order, if any
   */
  load(key) {
    return (this.#queue = this.#queue.then(() => this.#load(key)));
  }

  /** @param {string} key */
  async #load(key) {
    try {
      const summary = await getSummary(this.pairing);
      // A worker that was away may be back with other settings or data.
      const hasChanged = this.failure || summary.version !== this.summary?.version;
      const lists = hasChanged ? await getLists(this.pairing) : this.lists;
      // The version does not tell when a check of an undated order's mail begins or ends.
      const needsDetail = hasChanged || key !== this.detailKey || this.detail?.asks_window;
      const detail = needsDetail ? await this.#detailOf(key) : this.detail;
      Object.assign(this, { summary, lists, detail, detailKey: key, failure: null });
    } catch (error) {
      this.failure = /** @type {ApiError} */ (error);
    }
  }

  /** @param {string} key */
  async #detailOf(key) {
    try {
      return key ? await getDetail(this.pairing, key) : null;
    } catch (error) {
      if (error instanceof ApiError && error.isNotFound) return null;
      throw error;
    }
  }
}
