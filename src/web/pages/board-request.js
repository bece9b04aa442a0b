// Asks the server for a standing, or for the marks as a file.

import { here } from "./dom.js";

/** @import {Reply} from "./standing" */

const PATIENCE_MS = 5000;

/**
 * Gives "refused" for a bad tag or game, and "unanswered" for any trouble that may pass.
 * @template T
 * @param {string} path @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T | "refused" | "unanswered">}
 */
async function ask(path, read) {
	const request = new AbortController();
	const patience = setTimeout(() => request.abort(), PATIENCE_MS);
	try {
		const response = await fetch(here(path).href, { signal: request.signal });
		if (response.ok) return await read(response);
		return response.status === 400 ? "refused" : "unanswered";
	} catch {
		return "unanswered";
	} finally {
		clearTimeout(patience);
	}
}

/** @param {URLSearchParams} query */
export const requestStanding = (query) =>
	ask(`board.json?${query}`, (response) => /** @type {Promise<Reply>} */ (response.json()));

/** @param {URLSearchParams} query */
export const requestMarks = (query) => ask(`marks.csv?${query}`, (response) => response.blob());
