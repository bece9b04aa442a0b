// What the page says on each new socket before the player does: the visit's code if it has one,
// and the wishes in the address.

import { nameThePracticeVariant, WORDS, wished, withdraw, withdrawSideGame } from "./address.js";
import { adoptInherited, isOwnLink, memory, withdrawInherited } from "./memory.js";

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
		const answer = await socket.ask(text, "link");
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
		// A pupil who brings a class of their own does not take on this machine's.
		if (resumed.view?.class) withdrawInherited(WORDS);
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
		// The visit on offer returns to its own duel by itself. The link stays, in case it is not taken up.
		if (word === "join" && isOwnLink(memory.offer)) continue;
		const answer = await insist(socket, `/${word} ${wished(word)}`);
		const refusal = refusalIn(answer);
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
	if (refusalIn(answer)?.why !== "in_a_duel") withdrawSideGame();
	// A visit that came by its code has kept its own variant and opponent.
	return carryOutWishes(socket, listener);
}

/**
 * With a name, each wish is a command that takes effect at once. Then it leaves the address.
 * @param {Socket} socket @param {Listener} listener
 */
async function carryOutWishes(socket, listener) {
	adoptInherited();
	if (isOwnLink(memory.visit)) withdraw("join");
	for (const word of /** @type {const} */ (["class", "variant", "opponent"])) {
		if (wished(word).toUpperCase() === memory.visit?.[word].toUpperCase()) withdraw(word);
	}
	for (const word of WORDS.filter(wished)) {
		const answer = await insist(socket, `/${word} ${wished(word)}`);
		const refusal = refusalIn(answer);
		// A side game stays wished for while the page asks whether to leave a duel for it.
		if (refusal?.why !== "in_a_duel") withdraw(word);
		listener.heard(word === "join" && !refusal ? { ...answer, replies: [] } : answer);
	}
}
