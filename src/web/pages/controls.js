// Draws the question, the answers and the tools.
// The style sheet gives each control its place. One that does not apply just now is dimmed or hidden.

import { connection } from "./connection.js";
import { byId, fill, make, times } from "./dom.js";
import { memory } from "./memory.js";
import { isPaused } from "./pause.js";
import { duelEndOnTable, state } from "./state.js";
import { pilesAreNumbers, stonesAreSmall, takeLabel } from "./stones.js";
import { isProposed, marked, pairing, picksDiffer, verbatim } from "./words.js";

/** @import {Stage, View} from "./page" */

export const field = /** @type {HTMLInputElement} */ (byId("line"));
export const slider = /** @type {HTMLInputElement} */ (byId("size"));

const MOST_WITH_PICTURES = 4;
const MOST_IN_ONE_ROW = 5;

/** @param {Stage} stage @param {boolean} canAct Whether the server is ready for the player. */
export function drawControls(stage, canAct) {
	const { view } = state;
	drawQuestion(stage, view);
	drawAnswers(stage, view);
	drawTools(stage, view);
	field.placeholder = stage === "name" ? "Your name" : "Or type, like /help";

	const tag = view?.class ?? view?.wishes?.class ?? memory.offer?.class;
	fill("class", tag, () => (tag ? ["Class ", verbatim(tag)] : []));

	// Not `disabled`, which would throw the keyboard's focus away on every turn.
	for (const control of document.querySelectorAll("#piles button, #answers button, [data-tool]")) {
		const isIdle = control.matches(".idle") || (control.matches("#piles *") && stage !== "take");
		// Undo means the same whatever the last line brings, so its taps can wait their turn.
		const isHeard = canAct || (control.matches("[data-tool=undo]") && connection.canSend);
		control.setAttribute("aria-disabled", String(!isHeard || isIdle || isPaused(control)));
	}
}

/** @param {Stage} stage @param {View} [view] */
function question(stage, view) {
	const rival = view?.names?.[1];
	if (stage === "choose") return "Welcome back! Who is playing?";
	if (stage === "refused") return "This page keeps trying.";
	if (stage === "parted") return "The duel is over. Tap Back to my game.";
	if (stage === "paused" || stage === "ended") return state.explanation ?? "Thanks for playing!";
	if (!view || stage !== view.asks) return "";
	if (stage === "friend") return "Waiting for your friend…";
	if (stage === "rival" && view.rival_away) return `${rival} is away.`;
	if (stage === "rival") return view.game?.winner ? `Waiting for ${rival}…` : `${rival}'s turn…`;
	if (stage === "again" && isProposed(view)) return `${rival} wants a new game. Play it?`;
	if (stage === "again" && view.rival_said_yes) return `${rival} said yes. ${view.ask}`;
	if (stage === "again" && view.mode === "own_game" && picksDiffer(view, view.next))
		return `Play ${pairing(view.next)}?`;
	if (stage === "take" && !view.game?.take) {
		if (pilesAreNumbers()) return "Tap a pile, then how many.";
		return stonesAreSmall() ? "Tap a stone, then confirm." : "Tap a stone to take that many.";
	}
	return view.ask;
}

/** @param {Stage} stage @param {View} [view] */
function drawQuestion(stage, view) {
	const asked = question(stage, view);
	fill("ask", asked, () => marked(asked, view));
	// The title tells a player who is in another tab when to come back.
	const isWaiting = stage === "rival" || stage === "friend";
	const isYourTurn = view?.mode === "duel" && stage === view.asks && !isWaiting;
	if (isYourTurn) document.title = "Your turn · Taking Stones";
	else document.title = isWaiting ? `${asked} · Taking Stones` : "Taking Stones · Nimatron";
}

/** @param {Stage} stage @param {View} [view] */
function answerRow(stage, view) {
	if (stage === "paused") return "ended";
	if (stage !== "take" && stage !== "rival") return stage;
	if (view?.game?.winner) return "again";
	if (view?.game?.take) return "takes";
	return stonesAreSmall() ? "confirm" : "";
}

/** @param {Stage} stage @param {View} [view] */
function drawAnswers(stage, view) {
	const shownRow = answerRow(stage, view);
	for (const row of document.querySelectorAll("[data-row]")) {
		row.toggleAttribute("hidden", row.getAttribute("data-row") !== shownRow);
	}
	byId("answers").classList.toggle("has-moves", ["pile", "takes", "confirm"].includes(shownRow));
	fill("yes", isProposed(view) ? "Play it" : "Yes");
	fill("no", isProposed(view) ? "Leave" : "No");
	for (const button of byId("yes-no").children) button.classList.toggle("idle", stage === "rival");

	const limit = (duelEndOnTable() ?? view)?.game?.take ?? 0;
	const most = stage === "take" ? (view?.sources[0]?.most ?? 0) : 0;
	const { chosen } = state;
	document.body.toggleAttribute("data-two-rows", limit > MOST_IN_ONE_ROW);
	fill("takes", limit, () => times(limit, (index) => takeButton(index + 1, limit)));
	for (const [index, button] of [...byId("takes").children].entries()) {
		button.classList.toggle("idle", index >= most);
		button.classList.toggle("chosen", index + 1 === chosen?.count);
	}

	fill("take", chosen ? takeLabel(chosen.source, chosen.count) : "Take…");
	byId("take").dataset.answer = chosen ? `${chosen.source.typed}${chosen.count}` : "";
	byId("take").classList.toggle("idle", !chosen);
	byId("fewer").classList.toggle("idle", !chosen || chosen.count === 1);
	byId("more").classList.toggle("idle", !chosen || chosen.count === chosen.source.most);

	fill("put", `Put ${slider.value}`);
	byId("put").dataset.answer = slider.value;

	const name = memory.offer?.name ?? "";
	fill("continue", name, () => [make("span", {}, "Continue as ", verbatim(name))]);
}

/** @param {number} count @param {number} limit */
function takeButton(count, limit) {
	const hasPicture = limit <= MOST_WITH_PICTURES;
	const above = hasPicture ? times(count, () => make("i", { class: "stone" })) : ["Take "];
	const below = hasPicture ? `Take ${count}` : `${count}`;
	return make("button", { class: "main", "data-answer": `${count}` }, make("span", {}, ...above), below);
}

/**
 * The tools that are shown, by their `data-tool`. They depend on the kind of game and not on the
 * turn, except that Review comes when a game is over. The rest are in the menu.
 * @param {Stage} stage @param {View} [view]
 */
function toolsFor(stage, view) {
	const review = (duelEndOnTable() ?? view)?.game?.winner ? ["review"] : [];
	if (stage === "ended") return review;
	if (stage === "parted") return ["back", ...review];
	if (stage === "name") return ["rules", "top", "change"];
	if (stage !== view?.asks) return [];
	if (view.mode === "invitation") return ["back", "join", "change"];
	if (view.mode === "duel") return ["back", ...review, "change", "practice"];
	const common = ["hint", ...review, "practice", "invite"];
	return view.mode === "practice" ? [...common, "undo", "back"] : [...common, "change"];
}

/** @param {Stage} stage @param {View} [view] */
function drawTools(stage, view) {
	const shown = toolsFor(stage, view);
	for (const button of document.querySelectorAll("[data-tool]")) {
		const tool = button.getAttribute("data-tool") ?? "";
		const command = tool === "change" && view?.mode === "duel" ? "invite" : tool;
		const dependsOnTurn = ["hint", "undo", "practice", "invite"].includes(command);
		button.toggleAttribute("hidden", !shown.includes(tool));
		button.classList.toggle("idle", dependsOnTurn && !view?.can.includes(command));
	}
	if (view?.mode === "invitation") fill("change", "Set a position");
	else fill("change", isProposed(view) ? "Propose another" : "Change game");
	document.body.toggleAttribute("data-side-game", shown.includes("back"));
	fill("cost", view?.mode === "own_game" ? "ends streak" : "");
}

/** @param {Stage} stage @param {View} [view] */
function status(stage, view) {
	const promise = connection.menu.keeps_games ? " Your game will come back." : "";
	const restarting = `The server is restarting.${promise}`;
	if (stage === "refused") return `${state.explanation}${memory.code ? " Your game is kept." : ""}`;
	if (connection.state !== "connecting") return view?.stopping ? restarting : "";
	if (!navigator.onLine) return "You are offline. Your game will come back.";
	if (connection.isOutOfReach) return "The server is out of reach. Its address may have changed.";
	return {
		"": view ? "Reconnecting…" : "Connecting…",
		restart: restarting,
		blocked: "This page cannot open its WebSocket. A proxy or a filter may be blocking it.",
		outdated: "This page is out of date. Please reload it.",
	}[connection.trouble];
}

/** @param {Stage} stage */
export function drawStatus(stage) {
	const text = status(stage, state.view);
	fill("status", text, () => marked(text, state.view));
}
