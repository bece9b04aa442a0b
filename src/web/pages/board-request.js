// Asks the server for a standing, for the marks, or for the marks as a file.

import { byId, fill, here } from "./dom.js";

/** @import {Failure, Reply, Sheet} from "./standing" */

const PATIENCE_MS = 5000;
/** The server gives a request 10 s, and a long file may need them. */
const FILE_PATIENCE_MS = 15_000;

/** @type {Map<string, string>} The messages about trouble that may pass, by the id of their element. */
const troubles = new Map();

/**
 * @template T
 * @param {string} path @param {(response: Response) => Promise<T>} read
 * @param {{key?: string, patience?: number}} options
 * @returns {Promise<T | Failure>}
 */
async function ask(path, read, { key, patience = PATIENCE_MS } = {}) {
	const request = new AbortController();
	const timer = setTimeout(() => request.abort(), patience);
	try {
		const headers = new Headers(key ? { "Nimatron-Key": key } : {});
		// A proxy may tell the browser to keep the reply, whatever the server has said.
		const response = await fetch(here(path).href, { signal: request.signal, headers, cache: "no-store" });
		if (response.ok) return await read(response);
		if (response.status === 403) return "locked";
		return response.status === 400 ? "refused" : "unanswered";
	} catch {
		return "unanswered";
	} finally {
		clearTimeout(timer);
	}
}

/** @param {URLSearchParams} query */
export const requestStanding = (query) =>
	ask(`board.json?${query}`, (response) => /** @type {Promise<Reply>} */ (response.json()));

/** @param {URLSearchParams} query @param {string} key */
export const requestSheet = (query, key) =>
	ask(`marks.json?${query}`, (response) => /** @type {Promise<Sheet>} */ (response.json()), { key });

/** @param {string} path @param {string} key */
export const requestFile = (path, key) =>
	ask(path, (response) => response.blob(), { key, patience: FILE_PATIENCE_MS });

/** Shows a message until the server is back. @param {string} id @param {string} text */
export function showTrouble(id, text) {
	troubles.set(id, text);
	fill(id, text);
}

export function withdrawTroubles() {
	for (const [id, text] of troubles) if (byId(id).textContent === text) fill(id, "");
	troubles.clear();
}
