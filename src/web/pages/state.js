// What the page knows. The other files change it and call `redraw`, or draw from it.

import { connection } from "./connection.js";
import { memory } from "./memory.js";

/** @import {PageState, Stage} from "./page" */

/** @type {PageState} */
export const state = { notes: [], hint: "" };

export const redraw = () => dispatchEvent(new Event("redraw"));

/** Whether the server would take this command now. @param {string} command */
export const can = (command) => Boolean(state.view?.can.includes(command));

/**
 * A duel that the rival has ended stays on the table until the player moves on. If the player is in
 * another side game already, or ended the duel themselves, a note tells of it instead.
 */
export function duelEndOnTable() {
	const { duelEnd, view } = state;
	return duelEnd?.left !== "you" && view?.mode === "own_game" ? duelEnd : undefined;
}

/** @returns {Stage} */
export function currentStage() {
	const line = connection.state;
	if (line === "refused" || line === "paused" || line === "ended") return line;
	if (!state.view) return "start";
	if (memory.offer) return "choose";
	return duelEndOnTable() ? "parted" : state.view.asks;
}
