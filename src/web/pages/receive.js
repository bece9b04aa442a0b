// What the page does with each message from the server.

import { recordAccepted, wished } from "./address.js";
import { connection } from "./connection.js";
import { askToLeaveDuelFor, openPicker, PICKER, showCode } from "./dialogs.js";
import { byId } from "./dom.js";
import { refusalIn } from "./entry.js";
import { adoptInherited, memory, withdrawInherited } from "./memory.js";
import { closeDialog, closeDialogIfOutdated, openTitle } from "./modal.js";
import { BRIEF_MS, pause, RHYTHM_MS, SURPRISE_MS, WHOLE_PAGE } from "./pause.js";
import { rememberPractice } from "./setup.js";
import { needsSheet, openSheet } from "./sheets.js";
import { currentStage, redraw, state } from "./state.js";
import * as transcript from "./transcript.js";
import { sentencesOf } from "./words.js";

/** @import {Line, Message, Reply, View} from "./page" */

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
function receiveGoodbye({ text, explanation, answers, duel_ended }) {
	if (duel_ended) state.duelEnd = duel_ended;
	const stage = currentStage();
	// A refused page hears the same at each try, so the status line shows it instead.
	if (stage === "refused") state.refusal = explanation ?? "";
	else transcript.tell(text, state.view);
	state.notes = [];
	if (stage !== "ended" && stage !== "paused") return;
	state.notes = [explanation ?? "Thanks for playing!"];
	closeDialog();
	// Other buttons have taken the place of the answers.
	if (!answers) pause(WHOLE_PAGE, SURPRISE_MS);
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
	if (!before || turnOf(before) !== turnOf(view)) beginTurn(before, view, wasAsked);
	closeDialogIfOutdated();
	if (openTitle() === PICKER) openPicker();
	// The last pupil's game was for the last pupil's class. The server has no command that takes a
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
	if (isAnotherGame) scrollTo(0, 0);
	if (!before?.name) return;
	if (isAnotherGame) closeDialog();
	if (!wasAsked && connection.state === "open") state.notes = [];
	if (isAnotherGame) return pause(WHOLE_PAGE, wasAsked ? BRIEF_MS : SURPRISE_MS);
	pause(changedControls(before, view), pauseInSameGame(before, view, wasAsked));
}

/**
 * The answers are for a new turn. Review takes the place of Hint or Resign only as a game ends or begins.
 * @param {View} before @param {View} view
 */
function changedControls(before, view) {
	const changesTool = before.game?.winner !== view.game?.winner;
	const firstTool = changesTool ? document.querySelectorAll("nav > :nth-child(-n + 3)") : [];
	return [byId("answers"), byId("piles"), ...firstTool];
}

/** @param {View} before @param {View} view @param {boolean} wasAsked */
function pauseInSameGame(before, view, wasAsked) {
	const isOver = Boolean(view.game?.winner);
	// Yes and No have taken the place of the buttons that the player has been tapping turn after turn.
	if (wasAsked) return isOver ? RHYTHM_MS : BRIEF_MS;
	// A player who was waiting for the rival's move had no finger on its way to an answer.
	return before.asks === "rival" && !isOver ? BRIEF_MS : SURPRISE_MS;
}

/**
 * What the player asked for that can only be had by leaving the duel: by a link, or else by this line.
 * An `/invite` is not that, since it was probably meant for the next game.
 * @param {Line} [line]
 */
function wantedInsteadOfDuel(line) {
	const word = /** @type {const} */ (["join", "practice"]).find(wished);
	if (word) return `/${word} ${wished(word)}`;
	return line && !/^\s*\/?invite\b/i.test(line.text) ? line.text : "";
}

/** @param {Reply} reply @param {Line} [line] */
function show(reply, line) {
	const wanted = reply.why === "in_a_duel" && wantedInsteadOfDuel(line);
	if (wanted) return askToLeaveDuelFor(wanted);
	if (reply.to === "code") return showCode();
	if (reply.to === "hint") return showHint(reply);
	if (needsSheet(reply)) return openSheet(reply);
	const note = [...sentencesOf(reply), reply.advice ?? ""].join(" ").trim();
	if (note && !state.notes.includes(note)) state.notes.push(note);
}

/** A hint is a note, unless it has a table or would run off the screen. @param {Reply} reply */
function showHint(reply) {
	const sentences = sentencesOf(reply);
	state.hint = sentences.join(" ");
	// The same button now gives the reason away.
	pause([...document.querySelectorAll("[data-tool=hint]")]);
	redraw();
	const fits = byId("note").getBoundingClientRect().bottom <= innerHeight;
	if (fits && !needsSheet(reply)) return;
	// The first sentence names the move, so it stays when the sheet closes.
	state.hint = sentences[0];
	openSheet(reply);
}
