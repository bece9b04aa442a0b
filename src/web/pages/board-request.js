// Asks the server for a standing.

import { here } from "./dom.js";

/** @import {Reply} from "./standing" */

const PATIENCE_MS = 5000;

/**
 * Gives "refused" for a bad tag or game, and "unanswered" for any trouble that may pass.
 * @param {URLSearchParams} query
 * @returns {Promise<Reply | "refused" | "unanswered">}
 */
export async function requestStanding(query) {
	const request = new AbortController();
	const patience = setTimeout(() => request.abort(), PATIENCE_MS);
	try {
		const response = await fetch(here(`board.json?${query}`).href, { signal: request.signal });
		if (response.ok) return await response.json();
		return response.status === 400 ? "refused" : "unanswered";
	} catch {
		return "unanswered";
	} finally {
		clearTimeout(patience);
	}
}
