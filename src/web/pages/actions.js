// What the player can do. Nearly all of it is sending a line that they could have typed.

import { connection } from "./connection.js";
import { abandoned, memory } from "./memory.js";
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
	// A tap can come before any timer has run, when a laptop has only just woken.
	if (askWhoIsPlayingAfterBreak()) return false;
	memory.noteAct();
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

/** A side game counts on no board, so from there this shows the board that the player has picked. */
export function showBestTen() {
	const { game, mode } = state.view ?? {};
	say({ text: game && mode === "own_game" ? `/top ${game.variant} ${game.opponent}` : "/top" });
}

/** Opens a new socket, at which the server knows nothing of what was said on the last. */
export function reconnect() {
	connection.restart();
	moveOn();
}

export function carryOn() {
	if (askWhoIsPlayingAfterBreak()) return;
	memory.takeUp();
	reconnect();
}

export function acceptOffer() {
	memory.takeUp();
	beginAgain();
	reconnect();
}

export function startAsNewPlayer() {
	abandoned.set(memory.latest);
	memory.handOver();
	showFirstScreen();
}

/**
 * Whoever is at the machine after a long break must not play on as its last player unasked. This tells
 * whether there has been such a break.
 */
export function askWhoIsPlayingAfterBreak() {
	if (!memory.hasHadBreak) return false;
	memory.putOnOffer();
	showFirstScreen();
	return true;
}

function showFirstScreen() {
	beginAgain();
	closeDialog();
	reconnect();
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
