// Turns taps and keys into actions, and keeps the keyboard's focus where it is of use.

import { acceptOffer, answer, carryOn, leaveDuelEnd, say, showBestTen } from "./actions.js";
import { copyLink } from "./cards.js";
import { connection } from "./connection.js";
import { field, slider } from "./controls.js";
import * as dialogs from "./dialogs.js";
import { byId } from "./dom.js";
import { openTitle } from "./modal.js";
import { openPicker } from "./picker.js";
import { inviteAFriend, setUpInvitation, setUpPractice } from "./setup.js";
import { duelEndOnTable, redraw, state } from "./state.js";
import { stonesAreSmall } from "./stones.js";
import { isProposed } from "./words.js";

/** @import {Stage} from "./page" */

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
	hint: () => answer("/hint"),
	// It names no question, so each of several quick taps takes a move back.
	undo: () => say({ text: "/undo" }),
	review: () => say({ text: "/review" }),
	rules: () => say({ text: "/rules" }),
	back: goBack,
	top: showBestTen,
	change: () => (state.view?.mode === "own_game" ? openPicker() : setUpInvitation()),
	practice: setUpPractice,
	invite: inviteAFriend,
	menu: dialogs.openMenu,
	class: dialogs.askForClass,
	join: dialogs.askForInvitation,
	newPlayer: dialogs.askForNewPlayer,
	continue: acceptOffer,
	carryOn,
	copy: copyLink,
	// No to a proposed game would end the duel, which the player may not mean.
	no: () => (isProposed(state.view) ? dialogs.askToLeaveDuel() : answer("n")),
	takeFewer: () => changeTake(-1),
	takeMore: () => changeTake(1),
	smallerPile: () => slider.stepDown(),
	largerPile: () => slider.stepUp(),
};

function goBack() {
	if (duelEndOnTable()) leaveDuelEnd();
	else if (state.view?.mode === "duel") dialogs.askToLeaveDuel();
	else if (state.view?.mode === "invitation") dialogs.askToWithdraw();
	else say({ text: "/back" });
}

/** @param {number} step */
function changeTake(step) {
	if (state.chosen) state.chosen.count += step;
}

/** @param {HTMLElement} stone @param {boolean} isAimed Whether a finger or a mouse did it, and not a key. */
function pressStone(stone, isAimed) {
	const source = state.view?.sources.find(({ typed }) => typed === stone.dataset.source);
	if (!source || document.body.dataset.stage !== "take" || !connection.isReady) return;
	const count = Number(stone.dataset.count);
	const needsConfirming = stone.matches(".pile") || (isAimed && stonesAreSmall());
	if (needsConfirming) state.chosen = { source, count };
	else answer(`${source.typed}${count}`);
}

/** @param {HTMLElement} control @param {boolean} isAimed */
function press(control, isAimed) {
	if (control.getAttribute("aria-disabled") === "true") return;
	const { answer: text, count, do: action, tool } = control.dataset;
	if (count) pressStone(control, isAimed);
	else if (text) answer(text);
	else ACTIONS[action ?? tool ?? ""]?.();
	redraw();
}

addEventListener("click", ({ target, detail }) => {
	const control = target instanceof Element && target.closest("[data-answer], [data-do], [data-tool]");
	if (control instanceof HTMLElement) press(control, detail > 0);
});

// No key answers at once. Typing goes to the field, and Enter sends it.
addEventListener("keydown", (event) => {
	const { key, target } = event;
	// Safari ends an input method's composition before this event, and only the old key code tells.
	const isComposing = event.isComposing || event.keyCode === 229;
	if (key === "Enter" && (event.repeat || isComposing)) return event.preventDefault();
	// AltGr, which types a character, arrives as Control with Alt.
	const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
	if (openTitle() || isShortcut) return;
	if (key === "Enter" && target === slider) press(byId("put"), false);
	else if (/^(\S|Dead|Process)$/u.test(key)) field.focus();
});

byId("typing").onsubmit = (event) => {
	event.preventDefault();
	const text = field.value;
	if (!text) return;
	const isTaken = text.startsWith("/") ? say({ text }) : answer(text);
	if (isTaken) field.value = "";
};
slider.oninput = redraw;

let isTouching = matchMedia("(pointer: coarse)").matches;
addEventListener("pointerdown", ({ pointerType }) => {
	isTouching = pointerType !== "mouse";
});

/** @type {Stage} */
let lastStage = "start";

/**
 * Moves the focus when its element has gone, or when the stage needs it elsewhere. On a touch
 * screen it never goes to the field, since that would raise the keyboard.
 * @param {Stage} stage
 */
export function keepFocus(stage) {
	if (openTitle()) return;
	const previous = lastStage;
	lastStage = stage;
	// What was being typed must not reach the next game, or the next player.
	if (stage === "parted" || (stage === "start" && previous !== "start")) field.value = "";
	const focused = document.activeElement;
	const isLost = focused === document.body || !focused?.getClientRects().length;
	const isDue = stage !== previous && (stage === "pile" || previous === "name" || previous === "start");
	if (!isLost && (!isDue || field.value)) return;
	focusFor(stage).focus({ preventScroll: true });
}

/** @param {Stage} stage */
function focusFor(stage) {
	if (stage === "pile") return slider;
	return stage === "name" && !isTouching ? field : byId("table");
}
