// What the page does with each message from the server.

import { recordAccepted } from "./address.js";
import { connection } from "./connection.js";
import { askToLeaveFor, showCode, tellOfChangedGame } from "./dialogs.js";
import { adoptInherited, memory, withdrawInherited } from "./memory.js";
import { closeDialog, closeDialogIfOutdated, openTitle } from "./modal.js";
import { fitsOnScreen } from "./notes.js";
import { ANSWERS, BRIEF_MS, pause, SURPRISE_MS, WHOLE_PAGE } from "./pause.js";
import { needsLeaving, ownAdvice, refusalIn } from "./refusals.js";
import { rememberPractice } from "./setup.js";
import { needsSheet, openSheet, REVIEW } from "./sheets.js";
import { currentStage, redraw, state } from "./state.js";
import * as transcript from "./transcript.js";
import { sentencesOf } from "./words.js";

/** @import {Invitation, Line, Message, Reply, View} from "./page" */

/** @param {Message} message @param {Line} [line] The player's line that it answers. */
export function receive(message, line) {
	if (message.ended) return receiveGoodbye(message);
	if (message.view) {
		state.duelEnd = message.duel_ended ?? undefined;
		takeView(message.view, Boolean(line));
	}
	// The dialog that sent the line shows its refusal, and a screen reader must not hear it twice.
	if (line?.answered && refusalIn(message) && openTitle()) return;
	transcript.tell(message.text, state.view);
	if (line && message.replies.some(({ to }) => to === "picked")) adoptInherited();
	if (!line?.isQuiet) for (const reply of message.replies) show(reply, line);
	redraw();
}

/** @param {Message} goodbye */
function receiveGoodbye({ text, explanation, duel_ended }) {
	if (duel_ended) state.duelEnd = duel_ended;
	const stage = currentStage();
	state.explanation = explanation ?? undefined;
	// A refused page hears the same at each try, so only the status line shows it.
	if (stage !== "refused") transcript.tell(text, state.view);
	state.notes = [];
	if (stage !== "ended" && stage !== "paused") return;
	closeDialog();
}

/** @param {View} view */
const turnOf = ({ mode, asks, game, duel }) => JSON.stringify([mode, asks, game, duel]);

/** @param {View} view @param {boolean} wasAsked Whether the player's own line brought it. */
function takeView(view, wasAsked) {
	const before = state.view;
	state.view = view;
	memory.keep(view, state.duelEnd);
	rememberPractice(view);
	if (before && !view.name) recordAccepted(before, view);
	const isNewTurn = !before || turnOf(before) !== turnOf(view);
	if (isNewTurn && before?.name && !wasAsked && connection.state === "open") state.notes = [];
	closeDialogIfOutdated();
	if (isNewTurn) beginTurn(before, view, wasAsked);
	compareWithInvitation(view);
	// The last student's game was for the last student's class. The server has no command that takes a
	// pick back, but a new socket starts without it.
	const hasChangedClass = wasAsked && !view.name && before?.wishes?.class !== view.wishes?.class;
	if (hasChangedClass && withdrawInherited(["variant", "opponent"])) connection.restart();
}

/** @param {View | undefined} before @param {View} view @param {boolean} wasAsked */
function beginTurn(before, view, wasAsked) {
	state.hint = "";
	state.chosen = undefined;
	const isAnotherGame = before?.mode !== view.mode || before.name !== view.name;
	// The player may have scrolled down to type.
	const scrolls = isAnotherGame && scrollY > 0;
	if (scrolls) scrollTo(0, 0);
	if (!before?.name) return;
	// The winner may leave while the loser is still reading the review.
	if (isAnotherGame && openTitle() !== REVIEW) closeDialog();
	pause(scrolls ? WHOLE_PAGE : ANSWERS, pauseFor(before, view, wasAsked));
}

/** @param {View} before @param {View} view @param {boolean} wasAsked */
function pauseFor(before, view, wasAsked) {
	// A player who was waiting for the rival's move had no finger on its way to an answer.
	const wasAwaited = before.asks === "rival" && view.mode === "duel" && !view.game?.winner;
	return wasAsked || wasAwaited ? BRIEF_MS : SURPRISE_MS;
}

/** @type {Invitation | undefined} A friend's, as the first screen first showed it. */
let shownInvitation;

/** @param {View} view */
function compareWithInvitation(view) {
	const wished = view.wishes?.join;
	if (wished && wished.code !== shownInvitation?.code) shownInvitation = wished;
	if (!view.duel || view.duel.code !== shownInvitation?.code) return;
	if (view.duel.about !== shownInvitation.about) tellOfChangedGame(shownInvitation.about, view);
	shownInvitation = undefined;
}

/** @param {Reply} reply @param {Line} [line] */
function show(reply, line) {
	// An `/invite` during a duel's game was probably meant for the next game, and not for leaving.
	if (line && needsLeaving(reply) && !/^\s*\/?invite\b/i.test(line.text)) return askToLeaveFor(line);
	if (reply.to === "code") return showCode();
	if (reply.to === "hint") return showHint(reply);
	if (needsSheet(reply)) return openSheet(reply);
	const advice = ownAdvice(reply, state.view) ?? reply.advice;
	const note = [...sentencesOf(reply), advice ?? ""].join(" ").trim();
	if (note && !state.notes.includes(note)) state.notes.push(note);
}

/**
 * A hint is a note, unless it has a table or its reason would run off the screen. The first hint of a
 * turn says to ask again, so no sheet may cover the button.
 * @param {Reply} reply
 */
function showHint(reply) {
	const isFirst = !state.hint;
	const sentences = sentencesOf(reply);
	const whole = sentences.join(" ");
	const isNote = !needsSheet(reply) && (isFirst || fitsOnScreen(whole));
	// The first sentence names the move, so it stays when the sheet closes.
	state.hint = isNote ? whole : sentences[0];
	// The same button now gives the reason away.
	pause([...document.querySelectorAll("[data-tool=hint]")]);
	if (!isNote) openSheet(reply);
}
