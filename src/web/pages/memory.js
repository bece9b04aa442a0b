// What the browser remembers of a visit, which is one player's whole state on the server.

import { wish, wished, withdraw } from "./address.js";
import { recall, store } from "./storage.js";

/** @import {DuelEnd, Shelf, View, Visit, Wish} from "./page" */

/** A break this long ends a class's lesson, and somebody else may be at the machine after it. */
const BREAK_MS = 3 * 60 * 60 * 1000;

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
 * Withdraws those of the wishes that only came from the last student at this machine.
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

/** @param {Visit | undefined} visit */
export const generationOf = (visit) => Number(visit?.generation ?? 0);

/**
 * Whether somebody would be left waiting if this browser forgot the visit. An invitation is kept if
 * the page was opened by its own link, since the next player has come to accept it.
 * @param {Visit | undefined} visit
 */
export const keepsFriendWaiting = (visit) =>
	visit?.mode === "duel" || (visit?.mode === "invitation" && !isOwnLink(visit));

/** A visit that this browser has forgotten, and whose duel or invitation the server has yet to end. */
export const abandoned = {
	get: () => recallVisit("localStorage", "abandoned"),
	clear: () => store("localStorage", "abandoned", ""),

	/** @param {Visit | undefined} visit */
	set(visit) {
		if (keepsFriendWaiting(visit)) store("localStorage", "abandoned", String(new URLSearchParams(visit)));
	},
};

/** Whether the visit that a new tab would offer is this tab's, and no other tab has played since. */
const hasPlayedLast = () => recall("localStorage", "last") === recall("sessionStorage", "visit");

/**
 * The `newcomer` is about to replace the last player in this browser's memory. If the last player's tab
 * has been closed, nobody is coming back to their duel.
 * @param {Visit} newcomer
 */
function abandonClosedTab(newcomer) {
	const last = recallVisit("localStorage", "last");
	// The two may be one player, or the newcomer may have accepted the last player's invitation.
	const isRelated = last?.code === newcomer.code || last?.duel === newcomer.duel;
	if (recall("localStorage", "isLastTabClosed") && !isRelated) abandoned.set(last);
}

export const memory = {
	/** The code that each new socket resumes. It is empty until somebody is playing. */
	code: recall("sessionStorage", "code"),
	/** The visit that this tab plays. While there is no `code`, the visit is only on offer. */
	visit: recallVisit("sessionStorage", "visit"),
	/** Whether the player has just asked for the visit, so that it may be taken from another device. */
	isAskedFor: false,

	get offer() {
		return this.code ? undefined : this.visit;
	},

	/** The same visit as this browser last knew it. Another tab may have played it since this one did. */
	get latest() {
		const last = recallVisit("localStorage", "last");
		const isNewer = last?.code === this.visit?.code && generationOf(last) >= generationOf(this.visit);
		return isNewer ? last : this.visit;
	},

	/** Whether the player has done nothing for so long that the page must ask who is playing. */
	get hasHadBreak() {
		// The clock may have been put back.
		const idleMs = Math.abs(Date.now() - Number(this.visit?.actedAt ?? 0));
		return Boolean(this.code) && idleMs >= BREAK_MS;
	},

	noteAct() {
		if (this.visit) this.visit.actedAt = String(Date.now());
	},

	/** The player has tapped Continue or Carry on. */
	takeUp() {
		this.code = this.visit?.code ?? "";
		this.isAskedFor = true;
		this.noteAct();
	},

	putOnOffer() {
		this.code = "";
	},

	/** @param {View} view @param {DuelEnd} [duelEnd] */
	keep({ code, name, class: tag, next, mode, invitation, duel, generation }, duelEnd) {
		if (!code || !name) return;
		const isSameVisit = code === this.code;
		this.visit = {
			code,
			name,
			class: tag ?? "",
			...next,
			mode,
			duel: (invitation ?? duel ?? duelEnd)?.code ?? "",
			generation: String(generation),
			actedAt: isSameVisit && this.visit ? this.visit.actedAt : String(Date.now()),
		};
		if (!isSameVisit) abandonClosedTab(this.visit);
		this.code = code;
		this.isAskedFor = false;
		const fields = String(new URLSearchParams(this.visit));
		store("sessionStorage", "code", code);
		store("sessionStorage", "visit", fields);
		store("localStorage", "last", fields);
		store("localStorage", "isLastTabClosed", "");
	},

	/** @param {number} generation */
	setGeneration(generation) {
		if (!this.visit) return;
		const isLast = hasPlayedLast();
		this.visit.generation = String(generation);
		const fields = String(new URLSearchParams(this.visit));
		store("sessionStorage", "visit", fields);
		if (isLast) store("localStorage", "last", fields);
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

addEventListener("pagehide", () => hasPlayedLast() && store("localStorage", "isLastTabClosed", "yes"));

// Machines are shared, so a new tab only offers the last visit. So does a link to another class.
if (!memory.code) memory.visit = recallVisit("localStorage", "last");
if (isInAnotherClass(memory.visit)) memory.putOnOffer();
