// What the browser remembers of a visit, which is one player's whole state on the server.

import { wish, wished } from "./address.js";

/** @import {Shelf, View, Visit} from "./page" */

/** @type {Map<string, string>} Stands in for the storage where a browser forbids it. */
const unstored = new Map();

/** @param {Shelf} shelf @param {string} key */
export function recall(shelf, key) {
	try {
		return unstored.get(key) ?? window[shelf].getItem(location.pathname + key) ?? "";
	} catch {
		return "";
	}
}

/** @param {Shelf} shelf @param {string} key @param {string} value */
export function store(shelf, key, value) {
	try {
		window[shelf].setItem(location.pathname + key, value);
	} catch {
		unstored.set(key, value);
	}
}

/** @param {Shelf} shelf @param {string} key */
function recallVisit(shelf, key) {
	const fields = Object.fromEntries(new URLSearchParams(recall(shelf, key)));
	return fields.code ? /** @type {Visit} */ (fields) : undefined;
}

/** @param {Visit | undefined} visit */
export function isInAnotherClass(visit) {
	const tag = wished("class").toUpperCase();
	return Boolean(tag && visit?.class && visit.class.toUpperCase() !== tag);
}

export const memory = {
	/** The code that each new socket resumes. It is empty until somebody is playing. */
	code: recall("sessionStorage", "code"),
	/** The visit that this tab plays. While there is no `code`, the visit is only on offer. */
	visit: recallVisit("sessionStorage", "visit"),

	get offer() {
		return this.code ? undefined : this.visit;
	},

	/** @param {View} view */
	keep({ code, name, class: tag, next, mode }) {
		if (!code || !name) return;
		this.code = code;
		this.visit = { code, name, class: tag ?? "", ...next, mode };
		const fields = String(new URLSearchParams(this.visit));
		store("sessionStorage", "code", code);
		store("sessionStorage", "visit", fields);
		store("localStorage", "last", fields);
	},

	forget() {
		const code = this.code || this.visit?.code;
		if (recallVisit("localStorage", "last")?.code === code) store("localStorage", "last", "");
		store("sessionStorage", "code", "");
		store("sessionStorage", "visit", "");
		this.code = "";
		this.visit = undefined;
	},

	/** In a class, the next player at this machine wishes for the same class and the same game. */
	handOver() {
		for (const word of /** @type {const} */ (["class", "variant", "opponent"])) {
			if (this.visit?.class && !wished(word)) wish(word, this.visit[word]);
		}
		this.forget();
	},
};

// Machines are shared, so a new tab only offers the last visit. So does a link to another class.
if (!memory.code) memory.visit = recallVisit("localStorage", "last");
if (isInAnotherClass(memory.visit)) memory.code = "";
