// What the browser remembers of a visit, which is one player's whole state on the server.

import { wish, wished, withdraw } from "./address.js";
import { recall, store } from "./storage.js";

/** @import {DuelEnd, Shelf, View, Visit, Wish} from "./page" */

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

/** Whether the page was opened by the link to this visit's own duel. @param {Visit | undefined} visit */
export const isOwnLink = (visit) => Boolean(visit?.duel) && visit?.duel === wished("join").toUpperCase();

/**
 * Withdraws those of the wishes that only came from the last pupil at this machine.
 * Tells whether there were any.
 * @param {Wish[]} words
 */
export function withdrawInherited(words) {
	const inherited = new URLSearchParams(recall("sessionStorage", "inherited"));
	const unwanted = words.filter((word) => inherited.get(word) === wished(word));
	for (const word of unwanted) withdraw(word);
	return unwanted.length > 0;
}

/** The wishes are the present player's own from now on. */
export const adoptInherited = () => store("sessionStorage", "inherited", "");

export const memory = {
	/** The code that each new socket resumes. It is empty until somebody is playing. */
	code: recall("sessionStorage", "code"),
	/** The visit that this tab plays. While there is no `code`, the visit is only on offer. */
	visit: recallVisit("sessionStorage", "visit"),

	get offer() {
		return this.code ? undefined : this.visit;
	},

	/** @param {View} view @param {DuelEnd} [duelEnd] */
	keep({ code, name, class: tag, next, mode, invitation, duel }, duelEnd) {
		if (!code || !name) return;
		this.code = code;
		const duelCode = (invitation ?? duel ?? duelEnd)?.code ?? "";
		this.visit = { code, name, class: tag ?? "", ...next, mode, duel: duelCode };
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

	/** The next player at this machine inherits the class and its game, unless they have named another class. */
	handOver() {
		const { visit } = this;
		const inherited = new URLSearchParams();
		for (const word of /** @type {const} */ (["class", "variant", "opponent"])) {
			if (!visit?.class || isInAnotherClass(visit) || wished(word)) continue;
			wish(word, visit[word]);
			inherited.set(word, visit[word]);
		}
		store("sessionStorage", "inherited", String(inherited));
		this.forget();
	},
};

// Machines are shared, so a new tab only offers the last visit. So does a link to another class.
if (!memory.code) memory.visit = recallVisit("localStorage", "last");
if (isInAnotherClass(memory.visit)) memory.code = "";
