// The dialogue as text, which is also what a screen reader hears.

import { byId, make } from "./dom.js";

/** @import {View} from "./protocol" */

const MOST_TURNS = 150;
/** A visit's code is a secret, and the screen may be on a projector. */
const CODE = /\b(?=[a-z-]*\d)\w{5}-?\w{5}\b|(resume\s+).+/gi;
const log = byId("log");
const showLatest = () => log.scrollTo(0, log.scrollHeight);
new ResizeObserver(showLatest).observe(log);

/** A name or a code: never translated, and not reordering its neighbours if it runs right to left. @param {string} text */
export const verbatim = (text) => make("bdi", { translate: "no" }, text);

/** The text, with the names and codes of `view` set apart. @param {string} text @param {View} [view] */
export function marked(text, view) {
	/** @type {(string | Node)[]} */
	let parts = [text];
	const words = [...(view?.names ?? [view?.name]), view?.invitation].filter((it) => it != null);
	for (const word of words.sort((a, b) => b.length - a.length)) {
		parts = parts.flatMap((part) => {
			const pieces = typeof part === "string" ? part.split(word) : [part];
			return pieces.flatMap((piece, at) => (at ? [verbatim(word), piece] : [piece]));
		});
	}
	return parts;
}

/** @param {string[]} lines @param {View} [view] */
export const paragraphs = (lines, view) => lines.map((line) => make("p", {}, ...marked(line, view)));

/** @param {HTMLElement} turn */
function add(turn) {
	log.append(turn);
	if (log.childElementCount > MOST_TURNS) log.firstElementChild?.remove();
	showLatest();
}

/** @param {string[]} lines @param {View} [view] */
export const tell = (lines, view) => add(make("div", {}, ...paragraphs(lines, view)));

/** @param {string} line @param {View} [view] */
export function echo(line, view) {
	const prompt = line.startsWith("/") ? [] : marked(view?.prompt ?? "", view);
	add(make("p", {}, ...prompt, make("kbd", {}, verbatim(line.replace(CODE, "$1…")))));
}

export const clear = () => log.replaceChildren();
