// What the player has asked for and not yet got: a class, a game, a position or an invitation.
// These "wishes" are kept in the page's address and nowhere else. So they survive a reload, and
// they go along when the address is copied to another browser.

/** @import {Variant, View, Wish} from "./page" */

/** @type {Wish[]} In the order in which they are sent. */
export const WORDS = ["variant", "opponent", "class", "practice", "join"];
const LONGEST_WISH = 100;

const link = new URLSearchParams(location.search);
const wishes = new Map(WORDS.map((word) => [word, asOneLine(link.get(word) ?? "")]));

/**
 * A control character could end or erase the line, and so let a link give any command.
 * @param {string} text
 */
function asOneLine(text) {
	return text
		.slice(0, LONGEST_WISH)
		.replace(/[^ -~\xa0-\uffff]/g, " ")
		.trim();
}

function writeAddress() {
	// Unlike `location`, this keeps any login, without which the browser would refuse the change.
	const address = new URL(document.URL);
	address.search = String(new URLSearchParams([...wishes].filter(([, value]) => value)));
	if (address.href !== document.URL) history.replaceState(history.state, "", address);
}

/** @param {Wish} word */
export const wished = (word) => wishes.get(word) ?? "";

/** @param {Wish} word @param {string} value */
export function wish(word, value) {
	wishes.set(word, value);
	writeAddress();
}

/** @param {Wish} word */
export const withdraw = (word) => wish(word, "");

export function withdrawSideGame() {
	withdraw("practice");
	withdraw("join");
}

/**
 * A link must mean the same for everyone. The server would fill in each player's own variant, so
 * a position that names no variant is made classic here.
 * @param {Variant[]} variants
 */
export function nameThePracticeVariant(variants) {
	const position = wished("practice");
	const words = `${wished("variant")} ${position}`.toLowerCase().replace("è", "e");
	const isNamed = variants.some(({ name }) => words.includes(name));
	if (position && !isNamed) wish("practice", `classic ${position}`);
}

/** @param {View} view @returns {Record<Wish, string>} */
function acceptedIn({ next, wishes }) {
	return {
		...next,
		class: wishes?.class ?? "",
		practice: wishes?.practice?.words ?? "",
		join: wishes?.join?.code ?? "",
	};
}

/**
 * Copies into the address whatever the server has newly accepted at the name prompt.
 * @param {View} before @param {View} after
 */
export function recordAccepted(before, after) {
	const earlier = acceptedIn(before);
	const later = acceptedIn(after);
	for (const word of WORDS) {
		if (later[word] !== earlier[word]) wish(word, later[word]);
	}
}

// Closing a dialog steps back in the history, to an address that may be out of date by then.
addEventListener("popstate", writeAddress);
writeAddress();
