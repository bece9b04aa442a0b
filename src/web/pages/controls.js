// Draws what the player can do now, and keeps the keyboard's focus on it.

import { byId, fill, make } from "./dom.js";
import { stones, times } from "./table.js";

/** @import {Game} from "./game.js" */

export const field = /** @type {HTMLInputElement} */ (byId("line"));
export const slider = /** @type {HTMLInputElement} */ (byId("size"));

const PICK_A_STONE = "Your move. Pick a stone to take that many.";
/** @type {Record<string, string>} */
const INSTRUCTIONS = { move: PICK_A_STONE, moveOrBoth: PICK_A_STONE };

/**
 * @param {Game} game
 * @param {string} stage The kind of the open prompt, or why there is none.
 * @param {boolean} ready Whether a button would be obeyed.
 */
export function drawControls({ prompt, playing, next }, stage, ready) {
	document.body.dataset.stage = stage;
	document.body.toggleAttribute("data-ready", ready);
	for (const part of document.querySelectorAll("[data-stages]")) {
		part.toggleAttribute("hidden", !part.getAttribute("data-stages")?.split(" ").includes(stage));
	}
	fill("ask", stage === prompt?.kind ? (INSTRUCTIONS[stage] ?? prompt.text.split(" (")[0]) : "");
	const most = prompt?.kind === "take" ? Math.max(...prompt.range) : 0;
	fill("takes", most, () => times(most, (at) => takeButton(at + 1)));
	fill("put", `Put ${stones(slider.valueAsNumber)}`);
	byId("put").dataset.answer = slider.value;
	field.placeholder = stage === "name" ? "Your name" : "Or type an answer, or /help";

	fill("playing", playing.variant ? `${playing.variant} against ${playing.opponent}` : "Game and opponent");
	fill("goal", document.querySelector(`[data-variant="${playing.variant}"] small`)?.textContent ?? "");
	for (const [key, picked] of Object.entries({ ...playing, ...next })) {
		for (const option of document.querySelectorAll(`[data-${key}]`)) {
			option.setAttribute("aria-pressed", String(option.getAttribute(`data-${key}`) === picked));
		}
	}
	// Not `disabled`, which would throw the focus away on every turn.
	for (const button of document.querySelectorAll("[data-answer], [data-command]")) {
		button.setAttribute("aria-disabled", String(!ready));
	}
}

/** @param {number} count */
function takeButton(count) {
	const key = `${count}`;
	const icons = make("span", {}, ...times(count, () => make("i", { class: "stone" })));
	return make(
		"button",
		{ class: "main", "data-answer": key, "aria-keyshortcuts": key },
		icons,
		`Take ${key}`,
	);
}

let touching = matchMedia("(pointer: coarse)").matches;
addEventListener("pointerdown", ({ pointerType }) => {
	touching = pointerType !== "mouse";
});

/**
 * Moves the focus if its element has gone, or if `force`. A finger's tap never raises a keyboard.
 * @param {string} stage
 * @param {boolean} force
 */
export function refocus(stage, force) {
	const held = document.activeElement;
	if (!force && held !== document.body && held?.getClientRects().length) return;
	const target = stage === "pile" ? slider : stage === "name" && !touching ? field : byId("table");
	target.focus({ preventScroll: true });
}
