// What the page says on each new socket before the player does: the visit's code if it has one,
// and the wishes in the address.

import { nameThePracticeVariant, WORDS, wished, withdraw } from "./address.js";
import { isInAnotherClass, memory } from "./memory.js";

/** @import {Line, Listener, Message} from "./page" */
/** @import {Socket} from "./socket.js" */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;

/**
 * The wait doubles with each failure. It is partly random, so that a class does not come back all at once.
 * @param {number} failures
 */
export function retryDelay(failures) {
	const most = Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
	return (most * (1 + Math.random())) / 2;
}

/** @param {Message} message */
export const refusalIn = ({ replies }) => replies.find(({ to }) => to === "invalid" || to === "busy");

/** @param {Socket} socket @param {string} text */
async function insist(socket, text) {
	for (let failures = 0; ; failures++) {
		const answer = await socket.ask(text);
		if (refusalIn(answer)?.to !== "busy") return answer;
		await new Promise((resolve) => setTimeout(resolve, retryDelay(failures)));
	}
}

/**
 * @param {Socket} socket @param {Message} introduction @param {Listener} listener
 * @param {Line} [otherVisit] A `/resume` that the player gave. It is tried before this tab's own code.
 */
export async function enter(socket, introduction, listener, otherVisit) {
	nameThePracticeVariant(introduction.view?.menu?.variants ?? []);
	let resumed;
	if (otherVisit) {
		resumed = await socket.ask(otherVisit.text);
		otherVisit.answered?.(refusalIn(resumed));
		if (resumed.view?.name) listener.beginAgain();
	}
	if (!resumed?.view?.name && memory.code) resumed = await insist(socket, `/resume ${memory.code}`);
	if (resumed?.view?.name) {
		listener.heard(resumed);
		return carryOutWishes(socket, listener);
	}
	listener.beginAgain();
	listener.heard(introduction);
	if (memory.code) {
		memory.handOver();
		listener.remark("Your earlier game is no longer on the server, so this is a fresh start.");
	}
	return lodgeWishes(socket, listener);
}

/**
 * Before a name, the server checks each wish and keeps it. The wishes stay in the address too.
 * @param {Socket} socket @param {Listener} listener
 */
async function lodgeWishes(socket, listener) {
	for (const word of WORDS.filter(wished)) {
		const answer = await insist(socket, `/${word} ${wished(word)}`);
		const refusal = refusalIn(answer);
		// A used invitation may be the link to the player's own duel. Only a resume can tell.
		if (refusal?.why === "no_such_invitation" && memory.offer?.mode === "duel") continue;
		if (refusal) withdraw(word);
		// The welcome shows what was accepted. A refusal's advice is for someone who typed the line.
		listener.heard({ ...answer, replies: refusal ? [{ ...refusal, advice: null }] : [] });
	}
}

/**
 * The server has just been given a name or a code, and has carried out the wishes that it kept.
 * @param {Socket} socket @param {Listener} listener @param {Message} answer
 */
export function finishWishes(socket, listener, answer) {
	withdraw("class");
	withdraw("practice");
	if (refusalIn(answer)?.why !== "in_a_duel") withdraw("join");
	// A visit that came by its code has kept its own variant and opponent.
	return carryOutWishes(socket, listener);
}

/**
 * With a name, each wish is a command that takes effect at once. Then it leaves the address.
 * @param {Socket} socket @param {Listener} listener
 */
async function carryOutWishes(socket, listener) {
	// Moving a visit would take its figures off its own teacher's report. Only the player may do that.
	if (isInAnotherClass(memory.visit)) listener.remark(`You are still in class ${memory.visit?.class}.`);
	if (memory.visit?.class) withdraw("class");
	for (const word of /** @type {const} */ (["variant", "opponent"])) {
		if (wished(word).toLowerCase() === memory.visit?.[word]) withdraw(word);
	}
	for (const word of WORDS.filter(wished)) {
		const answer = await insist(socket, `/${word} ${wished(word)}`);
		const refusal = refusalIn(answer);
		// An invitation stays while the page asks whether to leave a duel for it.
		if (word !== "join" || refusal?.why !== "in_a_duel") withdraw(word);
		listener.heard(word === "join" && !refusal ? { ...answer, replies: [] } : answer);
	}
}
