// Draws the question and what the player can do now, and keeps the keyboard's focus on it.

import { byId, fill, make } from "./dom.js";
import { wished } from "./memory.js";
import { stones, times } from "./table.js";
import { marked, verbatim } from "./transcript.js";

/** @import {Picks, View} from "./protocol" */

export const field = /** @type {HTMLInputElement} */ (byId("line"));
export const slider = /** @type {HTMLInputElement} */ (byId("size"));

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1).replace("isere", "isère");

/** @param {Picks} picks */
export const pairing = ({ variant, opponent }) => `${capital(variant)} against ${opponent}`;

/** Whether the picks are for another game than the one on the table. @param {View} view */
export const picksDiffer = ({ game, next }) =>
	Boolean(game && (game.variant !== next.variant || game.opponent !== next.opponent));

/** @param {View | undefined} view @param {string} stage What the view asks, or why nothing is asked. */
function question(view, stage) {
	const rival = view?.names?.[1];
	if (stage === "choose") return "Welcome back! Who is playing?";
	if (stage === "refused") return "This page keeps trying.";
	if (!view || stage !== view.asks) return "";
	if (stage === "friend") return "Waiting for your friend…";
	if (stage === "rival") {
		if (view.rival_away) return `${rival} is away. You can wait, or go back.`;
		return view.game?.winner ? `Waiting for ${rival} to say yes…` : `${rival}'s turn…`;
	}
	if (stage === "take" && view.game?.piles[1] !== undefined) return "Tap a stone to take that many.";
	return view.prompt.split(" (")[0].trim();
}

/** The names of the buttons that apply, as in their `data-if`. @param {View} view @param {string} stage */
function offers({ name, can, mode, game }, stage) {
	const live = Boolean(name) && stage !== "ended";
	const own = mode === "ordinary" || !name;
	return {
		...Object.fromEntries(can.map((word) => [word, live])),
		review: Boolean(game?.winner),
		top: own,
		pick: own && stage !== "ended",
		friend: live && can.includes("invite") && mode !== "invitation",
		back: live && can.includes("back") && mode !== "duel",
		leave: live && mode === "duel",
	};
}

/** @param {View | undefined} view @param {string} stage @param {boolean} ready Whether a button would be obeyed. */
export function drawControls(view, stage, ready) {
	Object.assign(document.body.dataset, { stage, mode: view?.mode ?? "" });
	document.body.toggleAttribute("data-ready", ready);
	for (const part of document.querySelectorAll("[data-stages]")) {
		part.toggleAttribute("hidden", !part.getAttribute("data-stages")?.split(" ").includes(stage));
	}
	/** @type {Record<string, boolean>} */
	const offered = view ? offers(view, stage) : {};
	for (const button of document.querySelectorAll("[data-if]")) {
		button.toggleAttribute("hidden", !offered[button.getAttribute("data-if") ?? ""]);
	}
	const asked = question(view, stage);
	fill("ask", asked, () => marked(asked, view));
	const mine = view?.mode === "duel" && stage === view.asks && stage !== "rival";
	const turn = mine ? "Your turn" : stage === "rival" || stage === "friend" ? asked : "";
	document.title = turn ? `${turn} · Taking Stones` : "Taking Stones · Nimatron";

	const tag = view?.name ? view.class : wished("class").toUpperCase();
	fill("class", tag, () => (tag ? ["Class ", verbatim(tag)] : []));
	fill("challenge", wished("join") ? "A friend has invited you" : "Can you beat Nimatron?");
	const most = (view?.game?.piles.length === 1 && view.sources[0]?.most) || 0;
	fill("takes", most, () => times(most, (at) => takeButton(at + 1, most)));
	fill("put", `Put ${stones(slider.valueAsNumber)}`);
	byId("put").dataset.answer = slider.value;
	field.placeholder = stage === "name" ? "Your name" : "Or type, like /help";
	fill("cost", view?.mode === "ordinary" ? "ends your streak" : "");
	fill("playing", view ? (picksDiffer(view) ? "Next: " : "") + pairing(view.next) : "");
	// Not `disabled`, which would throw the focus away on every turn.
	for (const button of document.querySelectorAll("button[data-answer], [data-command]")) {
		const idle = button.hasAttribute("data-answer") && (stage === "rival" || stage !== view?.asks);
		button.setAttribute("aria-disabled", String(!ready || idle));
	}
}

/** @param {number} count @param {number} most */
function takeButton(count, most) {
	const above = most > 4 ? ["Take "] : times(count, () => make("i", { class: "stone" }));
	const below = most > 4 ? `${count}` : `Take ${count}`;
	return make("button", { class: "main", "data-answer": `${count}` }, make("span", {}, ...above), below);
}

let touching = matchMedia("(pointer: coarse)").matches;
addEventListener("pointerdown", ({ pointerType }) => {
	touching = pointerType !== "mouse";
});

/**
 * Moves the focus if its element has gone, or if `force`. A finger's tap never raises a keyboard.
 * @param {string} stage @param {boolean} force
 */
export function refocus(stage, force) {
	const held = document.activeElement;
	if (!force && held !== document.body && held?.getClientRects().length) return;
	const target = stage === "pile" ? slider : stage === "name" && !touching ? field : byId("table");
	target.focus({ preventScroll: true });
}
