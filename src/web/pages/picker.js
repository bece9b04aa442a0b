// The dialog that picks the own game's variant and opponent. Nothing is sent until the player is done,
// since a pick can start a game at once, and that can end a streak.

import { answer, say } from "./actions.js";
import { connection } from "./connection.js";
import { closingButton } from "./dialogs.js";
import { make } from "./dom.js";
import { button, openDialog } from "./modal.js";
import { can, state } from "./state.js";
import { capital, paragraph, picksDiffer } from "./words.js";

/** @import {Picks, View} from "./page" */

const STARTS_AT_ONCE = "Done starts the new game. If Nimatron has already moved, that ends your streak.";

export function openPicker() {
	if (state.view) drawPicker(state.view, state.view.next);
}

/** @param {View} view @param {Picks} picks */
function drawPicker(view, picks) {
	/** @param {keyof Picks} word @param {string} name @param {string} about */
	const option = (word, name, about) => {
		const label = make("span", {}, capital(name), make("small", {}, about));
		const attributes = { id: name, "aria-pressed": String(picks[word] === name) };
		return button(label, () => drawPicker(view, { ...picks, [word]: name }), attributes);
	};
	const { variants, opponents } = connection.menu;
	const games = variants.map(({ name, goal }) => option("variant", name, goal));
	const ways = opponents.map(({ name, about }) => option("opponent", name, `${capital(about)}.`));
	const body = [
		make("div", { class: "options" }, ...games),
		make("h3", {}, "Opponent"),
		make("div", { class: "options" }, ...ways),
	];
	const buttons = [closingButton("Done", () => send(view.next, picks))];
	if (can("change")) {
		body.unshift(paragraph(STARTS_AT_ONCE));
	} else if (can("resign")) {
		body.unshift(paragraph("A pick starts after this game."));
		buttons.unshift(startNowButton(view, picks));
	}
	openDialog({ title: "Your next game", body, buttons });
}

/** @param {Picks} before @param {Picks} picks */
function send(before, { variant, opponent }) {
	const isFirstPick = opponent !== before.opponent;
	if (variant !== before.variant) say({ text: `/variant ${variant}`, isFirstPick });
	if (opponent !== before.opponent) say({ text: `/opponent ${opponent}` });
}

/**
 * It is there before anything is picked, so that a pick does not move Done.
 * @param {View} view @param {Picks} picks
 */
function startNowButton(view, picks) {
	const startNow = () => {
		if (!answer("/resign")) return;
		send(view.next, picks);
		say({ text: "y" });
	};
	const label = make("span", {}, "Resign and start now", make("small", {}, "counts as a loss"));
	return picksDiffer(view, picks)
		? closingButton(label, startNow, { id: "now" })
		: button(label, startNow, { disabled: "" });
}
