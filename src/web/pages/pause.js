// When a control changes its meaning, it ignores taps for a moment, and is dimmed meanwhile. So a tap
// that was aimed at the old screen does not land on whatever has taken its place.

import { redraw } from "./state.js";

/** Longer than a double tap. */
export const BRIEF_MS = 500;
/** Longer than the gap between the taps of somebody who plays without looking. */
export const RHYTHM_MS = 1000;
/** Long enough to notice a change that came unasked, and to stop a finger that is on its way. */
export const SURPRISE_MS = 1500;
/**
 * If one of the two longer pauses begins in a run of taps, each further tap renews it. After this
 * many it ends all the same, because somebody who goes on tapping must mean it.
 */
const MOST_RENEWALS = 3;

/** For a change that moves everything. */
export const WHOLE_PAGE = [...document.querySelectorAll("header, main")];

/** @type {Set<{elements: Element[], renewals: number}>} */
const pauses = new Set();

/** It runs from each tap until a run of taps would have gone on. */
let tapTimer = 0;

export const isPausing = () => pauses.size > 0;

/** @param {Element} control */
export const isPaused = (control) => Boolean(control.closest("[data-paused]"));

/** @param {Element[]} elements Each is a control, or holds some. */
export function pause(elements, ms = BRIEF_MS, renewals = ms > BRIEF_MS && tapTimer ? MOST_RENEWALS : 0) {
	const begun = { elements, renewals };
	pauses.add(begun);
	markPaused(elements);
	setTimeout(() => {
		pauses.delete(begun);
		markPaused(elements);
		redraw();
	}, ms);
}

/** @param {Element[]} elements */
function markPaused(elements) {
	const paused = [...pauses].flatMap((it) => it.elements);
	for (const element of elements) element.toggleAttribute("data-paused", paused.includes(element));
}

/** @param {Element} tapped */
function renewPausesOf(tapped) {
	for (const running of [...pauses]) {
		if (running.renewals === 0 || !running.elements.some((it) => it.contains(tapped))) continue;
		pause(running.elements, RHYTHM_MS, running.renewals - 1);
		running.renewals = 0;
	}
}

/** @param {MouseEvent} event */
function swallow(event) {
	const { target, type } = event;
	const isFromKeyboard = event.detail === 0;
	if (isFromKeyboard || !(target instanceof Element) || !isPaused(target)) return;
	event.preventDefault();
	event.stopPropagation();
	if (type === "click") renewPausesOf(target);
}

function noteTap() {
	clearTimeout(tapTimer);
	tapTimer = setTimeout(() => {
		tapTimer = 0;
	}, RHYTHM_MS);
}

addEventListener("pointerup", noteTap, true);
addEventListener("mousedown", swallow, true);
addEventListener("click", swallow, true);
