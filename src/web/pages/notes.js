// Draws the notes: short things that are worth reading now, and that the transcript would soon scroll away.

import { connection } from "./connection.js";
import { byId, fill } from "./dom.js";
import { memory } from "./memory.js";
import { pause, WHOLE_PAGE } from "./pause.js";
import { duelEndOnTable, state } from "./state.js";
import { paragraph } from "./words.js";

/** @type {string[]} The notes that have been brought into view. */
let shown = [];

export function drawNotes() {
	const pressing = [outOfReachNote(), state.hint, ...state.notes].filter(Boolean);
	const notes = [...pressing, duelNote()].filter(Boolean);
	fill("note", notes, () => notes.map((note) => paragraph(note, state.view)));
	const hasNews = pressing.some((note) => !shown.includes(note));
	if (hasNews) bringIntoView(byId("note").children[pressing.length - 1]);
	shown = pressing;
}

/** Whether this would be in view as the only note, with no scrolling. @param {string} text */
export function fitsOnScreen(text) {
	fill("note", [text], () => [paragraph(text)]);
	return byId("note").getBoundingClientRect().bottom <= innerHeight;
}

/** On a small screen, the notes' place may be below the edge, or under the keyboard. @param {Element} note */
function bringIntoView(note) {
	const before = scrollY;
	// Before a name the notes stand above the field, and so have just pushed it down.
	if (document.body.dataset.stage === "name") byId("typing").scrollIntoView({ block: "nearest" });
	note.scrollIntoView({ block: "nearest" });
	if (scrollY !== before) pause(WHOLE_PAGE);
}

/** The browser's memory belongs to this address, so at a new one only the code brings the game back. */
function outOfReachNote() {
	if (!connection.isOutOfReach || !memory.code) return "";
	return `Your code is ${memory.code}. At a new address, enter it under Menu to carry on.`;
}

function duelNote() {
	if (!state.duelEnd || duelEndOnTable()) return "";
	const { names, score, left, game } = state.duelEnd;
	const [you, rival] = names;
	const parting = left === "you" ? `You have left the duel with ${rival}.` : `${rival} has left your duel.`;
	const result = game.winner ? ` ${game.winner === "you" ? "You" : rival} won the last game.` : "";
	return `${parting}${result} Score: ${you} ${score[0]}, ${rival} ${score[1]}.`;
}
