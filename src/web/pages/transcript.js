// The dialogue as telnet would show it, less the pictures and the visit's code.

import { byId, make } from "./dom.js";

/** @import {Line} from "./lines.js" */

const MOST_LINES = 400;
const CODE = /\b(?=[a-z-]*\d)\w{5}-?\w{5}\b|(?<head>resume\s+).+/gi;
const log = byId("log");
const showLatest = () => log.scrollTo(0, log.scrollHeight);
new ResizeObserver(showLatest).observe(log);

/** @param {HTMLElement} line */
function add(line) {
	log.append(line);
	if (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
	showLatest();
}

/** @param {Line[]} lines @param {string} name @param {boolean} [withCode] */
export function tell(lines, name, withCode) {
	for (const line of lines) {
		if (line.kind === "picture" || (line.kind === "code" && !withCode)) continue;
		// Set apart, a right-to-left name does not pull the numbers beside it out of order.
		const parts = name ? line.text.split(name) : [line.text];
		const text = parts.flatMap((part, at) => (at ? [make("bdi", {}, name), part] : [part]));
		add(make("p", { class: "side" in line ? line.side : line.kind }, ...text));
	}
}

/** @param {string} prompt */
export function ask(prompt) {
	add(make("p", { class: "prompt" }, prompt));
}

/** @param {string} answer */
export function echo(answer) {
	const typed = make("kbd", { dir: "auto" }, answer.replace(CODE, "$<head>…"));
	if (log.lastElementChild?.matches(".prompt")) log.lastElementChild.append(typed);
}

export function clear() {
	log.replaceChildren();
}
