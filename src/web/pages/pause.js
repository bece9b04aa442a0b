// When a control changes its meaning, it ignores taps for a moment, and is dimmed meanwhile. So a tap
// that was aimed at the old screen does not land on whatever has taken its place.

import { redraw } from "./state.js";

/** Longer than a double tap. */
export const BRIEF_MS = 500;
/** Long enough to notice a change that came unasked, and to stop a finger that is on its way. */
export const SURPRISE_MS = 1500;

/** For a change that moves everything. */
export const WHOLE_PAGE = [...document.querySelectorAll("header, main")];
/** For a new question. The tools keep both their places and their meanings. */
export const ANSWERS = [...document.querySelectorAll("#piles, #answers [data-row]")];

/** @type {Set<{elements: Element[]}>} */
const pauses = new Set();

export const isPausing = () => pauses.size > 0;

/** @param {Element} control */
export const isPaused = (control) => Boolean(control.closest("[data-paused]"));

/** @param {Element[]} elements Each is a control, or holds some. */
export function pause(elements, ms = BRIEF_MS) {
	const begun = { elements };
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

/** @param {MouseEvent} event */
function swallow(event) {
	const { target } = event;
	const isFromKeyboard = event.detail === 0;
	if (isFromKeyboard || !(target instanceof Element) || !isPaused(target)) return;
	event.preventDefault();
	event.stopPropagation();
}

addEventListener("mousedown", swallow, true);
addEventListener("click", swallow, true);
