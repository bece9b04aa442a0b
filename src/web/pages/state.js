// What the page knows. The other files change it and call `redraw`, or draw from it.

import { connection } from "./connection.js";
import { memory, recall, store } from "./memory.js";

/** @import {DuelEnd, PageState, Stage} from "./page" */

/** @type {PageState} */
export const state = { notes: [], hint: "" };

export const redraw = () => dispatchEvent(new Event("redraw"));

/**
 * How this visit's duel ended, until the player moves on. The server tells it only once, so it is
 * stored, to be shown again after a reload.
 * @returns {DuelEnd | undefined}
 */
export function duelEnd() {
	const stored = JSON.parse(recall("localStorage", "duel-end") || "null");
	return stored && stored.code === state.view?.code ? stored.end : undefined;
}

/** @param {DuelEnd | undefined} end */
export function setDuelEnd(end) {
	if (end || duelEnd())
		store("localStorage", "duel-end", end ? JSON.stringify({ code: memory.code, end }) : "");
}

/** @returns {Stage} */
export function currentStage() {
	const line = connection.state;
	if (line === "refused" || line === "paused" || line === "ended") return line;
	if (!state.view) return "start";
	if (memory.offer) return "choose";
	return duelEnd() ? "parted" : state.view.asks;
}
