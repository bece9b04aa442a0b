// Small pieces of wording that several parts of the page share.

import { make } from "./dom.js";

/** @import {Picks, Reply, View} from "./page" */

/** @param {number} count */
export const stones = (count) => `${count} ${count === 1 ? "stone" : "stones"}`;

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1).replace("isere", "isère");

/** @param {{name: string}[]} items @returns {import("./page").Options} */
export const namesIn = (items) => items.map(({ name }) => [name, capital(name)]);

/** @param {Picks} picks */
export const pairing = ({ variant, opponent }) => `${capital(variant)} against ${opponent}`;

/** @param {View} view @param {Picks} picks */
export const picksDiffer = ({ game }, picks) =>
	Boolean(game && (game.variant !== picks.variant || game.opponent !== picks.opponent));

/** Whether the rival has changed a duel's next game, and the player has yet to answer. @param {View} [view] */
export const isProposed = (view) => view?.asks === "again" && Boolean(view.duel?.next);

/** @param {Reply} reply */
export const sentencesOf = (reply) => reply.body.filter((part) => typeof part === "string");

/**
 * A name or a code. It is never translated, and if it runs right to left it does not reorder its neighbours.
 * @param {string} text
 */
export const verbatim = (text) => make("bdi", { translate: "no" }, text);

/** @param {string} code */
export const largeCode = (code) => make("b", { class: "code" }, verbatim(code));

/** The text, with each name and code of `view` made `verbatim`. @param {string} text @param {View} [view] */
export function marked(text, view) {
	const names = view?.names ?? [view?.name ?? view?.wishes?.join?.host];
	const words = [...names, view?.invitation?.code].filter((word) => word != null);
	/** @type {(string | Node)[]} */
	let parts = [text];
	// The longest goes first, since one name may be part of the other.
	for (const word of words.sort((a, b) => b.length - a.length)) {
		parts = parts.flatMap((part) => {
			const pieces = typeof part === "string" ? part.split(word) : [part];
			return pieces.flatMap((piece, index) => (index ? [verbatim(word), piece] : [piece]));
		});
	}
	return parts.filter(Boolean);
}

/** @param {string} text @param {View} [view] */
export const paragraph = (text, view) => make("p", {}, ...marked(text, view));
