// The teacher's choices, which the page's address holds: `class`, `variant`, `opponent`, `view`,
// `lesson` and `sort`. No choice loads a new page, because the teacher's key would go with the old one.

/** @typedef {(hasChanged: (name: string) => boolean) => void} Listener */

export let query = new URLSearchParams(location.search);
/** @type {Listener} */
let listener = () => {};

export const showsEveryone = () => query.get("view") === "everyone";

/** @param {Listener} choicesChanged */
export function followChoices(choicesChanged) {
	listener = choicesChanged;
	addEventListener("popstate", readAddress);
}

function readAddress() {
	const before = query;
	query = new URLSearchParams(location.search);
	listener((name) => before.get(name) !== query.get(name));
}

/**
 * Puts a choice in the address, or takes it out if it is empty.
 * @param {string} name @param {string} value
 */
export function choose(name, value) {
	const choices = new URLSearchParams(query);
	if (value) choices.set(name, value);
	else choices.delete(name);
	// The projector always shows the lesson in progress.
	if (choices.get("view") !== "everyone") choices.delete("lesson");
	history.replaceState(null, "", `?${choices}`);
	readAddress();
}

/** Replaces all the choices, in such a way that Back leads to the old ones. @param {URLSearchParams} choices */
export function goTo(choices) {
	history.pushState(null, "", `?${choices}`);
	readAddress();
}

/** The choices for a class's projector. They keep the game and the opponent. @param {string} tag */
export function choicesFor(tag) {
	const picks = [...query].filter(([name]) => name === "variant" || name === "opponent");
	return new URLSearchParams([["class", tag], ...picks]);
}
