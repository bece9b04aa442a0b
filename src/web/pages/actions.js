// What the player can do. Nearly all of it is sending a line that they could have typed.

import { connection } from "./connection.js";
import { memory } from "./memory.js";
import { closeDialog } from "./modal.js";
import { redraw, state } from "./state.js";
import * as transcript from "./transcript.js";

/** @import {Line} from "./page" */

/** The player has done something, so the notes have been read. */
function moveOn() {
	state.notes = [];
	redraw();
}

/** @param {Line} line */
export function say(line) {
	const isTaken = connection.send(line);
	if (isTaken) moveOn();
	return isTaken;
}

/**
 * Sends a line that is meant for the question on the screen, and for no later one. A player who
 * types ahead of the server's answers does mean a later one.
 * @param {string} text
 */
export function answer(text) {
	const isCurrent = connection.state === "open" && connection.isReady && state.view?.name;
	return say({ text, question: isCurrent ? state.view?.question : undefined });
}

/** Shows something that the page says itself, as a note and in the transcript. @param {string} text */
export function remark(text) {
	state.notes = [text];
	transcript.tell([text], state.view);
	redraw();
}

export function showBestTen() {
	const { game, next } = state.view ?? {};
	say({ text: game ? `/top ${game.variant} ${game.opponent ?? next?.opponent}` : "/top" });
}

export function carryOn() {
	connection.restart();
	moveOn();
}

export function acceptOffer() {
	if (!memory.offer) return;
	memory.code = memory.offer.code;
	beginAgain();
	carryOn();
}

export function hasCompany() {
	const mode = state.view?.mode;
	return connection.state === "open" && (mode === "duel" || mode === "invitation");
}

export function startAsNewPlayer() {
	// Otherwise the friend would wait for someone who is not coming back.
	if (hasCompany()) connection.send({ text: "/back" });
	memory.handOver();
	beginAgain();
	closeDialog();
	carryOn();
}

/**
 * Leaves the end of a duel for the player's own game. The server is there already, and takes any
 * command as the sign that the end has been seen.
 */
export const leaveDuelEnd = () => say({ text: "/pile", isQuiet: true });

export function beginAgain() {
	state.view = undefined;
	state.duelEnd = undefined;
	transcript.clear();
}
