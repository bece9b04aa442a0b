// After the screen changes, taps are ignored for a moment. So a tap that was aimed at the old
// screen does not land on whatever has taken its place.

import { redraw } from "./state.js";

/** Longer than a double tap. */
const BRIEF_MS = 500;
/** Long enough to notice a change that came unasked, and to stop a finger that is on its way. */
export const SURPRISE_MS = 1500;

/** @type {Set<number>} The timer of each pause that is running. */
const timers = new Set();

export const isPausing = () => timers.size > 0;

export function pause(ms = BRIEF_MS) {
	const timer = setTimeout(() => {
		timers.delete(timer);
		redraw();
	}, ms);
	timers.add(timer);
}

/** @param {MouseEvent} event */
function swallow(event) {
	const isFromKeyboard = event.detail === 0;
	if (!isPausing() || isFromKeyboard) return;
	event.preventDefault();
	event.stopPropagation();
}

addEventListener("mousedown", swallow, true);
addEventListener("click", swallow, true);
