// The board's requests to the server.

import { byId, fill, here } from "./dom.js";

/** @import {Correction, Failure, RecentClass, Reply, Sheet} from "./standing" */

const PATIENCE_MS = 5000;
/** The server gives a request 10 s, and a long file or a correction may need them. */
const LONG_PATIENCE_MS = 15_000;

/** @type {Map<string, string>} The messages about trouble that may pass, by the id of their element. */
const troubles = new Map();

/**
 * @template T
 * @param {string} path @param {(response: Response) => Promise<T>} read
 * @param {{key?: string, body?: URLSearchParams, patience?: number}} options With a `body` this is a
 * POST, and `read` also gets the server's refusals.
 * @returns {Promise<T | Failure>}
 */
async function ask(path, read, { key, body, patience = PATIENCE_MS } = {}) {
	const request = new AbortController();
	const timer = setTimeout(() => request.abort(), patience);
	try {
		const headers = new Headers(key ? { "Nimatron-Key": key } : {});
		const method = body ? "POST" : "GET";
		// A proxy may tell the browser to keep the reply, whatever the server has said.
		const response = await fetch(here(path).href, {
			method,
			body,
			signal: request.signal,
			headers,
			cache: "no-store",
		});
		if (response.status === 403) return "locked";
		// The server refuses in plain text, where a proxy would send a page of its own.
		const isRefusal = body && response.headers.get("Content-Type")?.startsWith("text/plain");
		if (response.ok || isRefusal) return await read(response);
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
	ask(path, (response) => response.blob(), { key, patience: LONG_PATIENCE_MS });

/** @param {string} key */
export const requestClasses = (key) =>
	ask("classes.json", (response) => /** @type {Promise<{classes: RecentClass[]}>} */ (response.json()), {
		key,
	});

/** @param {URLSearchParams} body @param {string} key */
export function requestCorrection(body, key) {
	/** @param {Response} response @returns {Promise<Correction>} */
	const read = async (response) => (response.ok ? response.json() : { refusal: await response.text() });
	return ask("correct", read, { key, body, patience: LONG_PATIENCE_MS });
}

/** Shows a message until the server is back. @param {string} id @param {string} text */
export function showTrouble(id, text) {
	troubles.set(id, text);
	fill(id, text);
}

export function withdrawTroubles() {
	for (const [id, text] of troubles) if (byId(id).textContent === text) fill(id, "");
	troubles.clear();
}
