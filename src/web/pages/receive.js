// What the page does with each message from the server.

import { recordAccepted, wished } from "./address.js";
import { connection } from "./connection.js";
import { askToSwitchDuels, openPicker, PICKER, showCode } from "./dialogs.js";
import { byId } from "./dom.js";
import { refusalIn } from "./entry.js";
import { memory } from "./memory.js";
import { closeDialog, closeDialogIfOutdated, openTitle } from "./modal.js";
import { pause, SURPRISE_MS } from "./pause.js";
import { rememberPractice } from "./setup.js";
import { needsSheet, openSheet } from "./sheets.js";
import { currentStage, redraw, setDuelEnd, state } from "./state.js";
import * as transcript from "./transcript.js";
import { sentencesOf } from "./words.js";

/** @import {DuelEnd, Line, Message, Reply, View} from "./page" */

/** @param {Message} message @param {Line} [line] The player's line that it answers. */
export function receive(message, line) {
	if (message.ended) return receiveGoodbye(message);
	if (message.view) takeView(message.view, Boolean(line));
	// The dialog that sent the line shows its refusal, and a screen reader must not hear it twice.
	if (line?.answered && refusalIn(message) && openTitle()) return;
	transcript.tell(message.text, state.view);
	if (message.duel_ended) showDuelEnd(message.duel_ended);
	for (const reply of message.replies) show(reply);
	redraw();
}

/** @param {Message} goodbye */
function receiveGoodbye({ text, explanation, answers }) {
	const stage = currentStage();
	// A refused page hears the same at each try, so the status line shows it instead.
	if (stage === "refused") state.refusal = explanation ?? "";
	else transcript.tell(text, state.view);
	state.notes = [];
	if (stage !== "ended" && stage !== "paused") return;
	state.notes = [explanation ?? "Thanks for playing!"];
	closeDialog();
	// Other buttons have taken the place of the answers.
	if (!answers) pause(SURPRISE_MS);
}

/** @param {View} view */
const turnOf = ({ mode, asks, game }) => JSON.stringify([mode, asks, game]);

/** @param {View} view @param {boolean} wasAsked Whether the player's own line brought it. */
function takeView(view, wasAsked) {
	const before = state.view;
	state.view = view;
	memory.keep(view);
	rememberPractice(view);
	if (view.mode !== "ordinary") setDuelEnd(undefined);
	if (before && !view.name) recordAccepted(before, view);
	if (!before || turnOf(before) !== turnOf(view)) beginTurn(before, view, wasAsked);
	closeDialogIfOutdated();
	if (openTitle() === PICKER) openPicker();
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
	if (wasAsked) return pause();
	if (connection.state === "open") state.notes = [];
	// A player who was waiting for the rival's move had no finger on its way to an answer.
	const wasAwaited = before.asks === "rival" && !isAnotherGame && !view.game?.winner;
	if (wasAwaited) pause();
	else pause(SURPRISE_MS);
}

/** @param {DuelEnd} end */
function showDuelEnd(end) {
	if (end.left === "you") state.notes.push(`You have left the duel with ${end.names[1]}.`);
	else if (state.view?.mode === "ordinary") setDuelEnd(end);
}

/** @param {Reply} reply */
function show(reply) {
	if (reply.why === "in_a_duel" && wished("join")) return askToSwitchDuels();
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
	redraw();
	const fits = byId("note").getBoundingClientRect().bottom <= innerHeight;
	if (fits && !needsSheet(reply)) return;
	// The first sentence names the move, so it stays when the sheet closes.
	state.hint = sentences[0];
	openSheet(reply);
}
