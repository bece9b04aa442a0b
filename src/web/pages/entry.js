// What the page says on each new socket before the player does: the visit's code if it has one,
// and the wishes in the address.

import { nameThePracticeVariant, WORDS, wished, withdraw, withdrawSideGame } from "./address.js";
import { abandoned, adoptInherited, generationOf, isOwnLink, memory, withdrawInherited } from "./memory.js";
import { blamingLink, needsLeaving, refusalIn } from "./refusals.js";

/** @import {Line, Listener, Message, Prefix, Wish} from "./page" */
/** @import {Socket} from "./socket.js" */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
const GONE = "Your earlier game is no longer on the server, so this is a fresh start.";
const RESUMED_ELSEWHERE =
	"Your game has been opened again, perhaps on another device. Continue brings it here.";

/**
 * The wait doubles with each failure. It is partly random, so that a class does not come back all at once.
 * @param {number} failures
 */
export function retryDelay(failures) {
	const most = Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
	return (most * (1 + Math.random())) / 2;
}

/** Sends a line until the disk is no longer busy. @param {Socket} socket @param {string} text @param {Prefix} prefix */
async function insist(socket, text, prefix) {
	for (let failures = 0; ; failures++) {
		const answer = await socket.ask(text, prefix);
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
	if (memory.hasHadBreak) memory.putOnOffer();
	let resumed = otherVisit && (await resumeOtherVisit(socket, listener, otherVisit));
	if (!resumed && memory.code) resumed = await resumeOwnVisit(socket);
	if (resumed?.view?.name) {
		listener.heard(resumed);
		await endAbandonedDuel(socket, listener);
		return carryOutWishes(socket, listener);
	}

	const isElsewhere = resumed && refusalIn(resumed)?.why === "resumed_elsewhere";
	if (isElsewhere) memory.putOnOffer();
	else if (resumed) memory.handOver();
	listener.beginAgain();
	listener.heard(introduction);
	if (resumed) listener.remark(isElsewhere ? RESUMED_ELSEWHERE : GONE);
	await endAbandonedDuel(socket, listener);
	return lodgeWishes(socket, listener);
}

/** Gives the answer only if the code worked. @param {Socket} socket @param {Listener} listener @param {Line} line */
async function resumeOtherVisit(socket, listener, line) {
	const answer = await socket.ask(line.text);
	line.answered?.(refusalIn(answer));
	if (!answer.view?.name) return undefined;
	if (answer.view.code !== memory.visit?.code) abandoned.set(memory.latest);
	listener.beginAgain();
	// A student who brings a class of their own does not take on this machine's.
	if (answer.view.class) withdrawInherited(WORDS);
	return answer;
}

/**
 * A page that comes back by itself must not take the visit from a device to which its player has moved.
 * @param {Socket} socket
 */
async function resumeOwnVisit(socket) {
	const known = generationOf(memory.visit);
	// This resume raises the generation even if its answer is lost, and that is not another device's doing.
	memory.setGeneration(known + 1);
	const answer = await insist(socket, `/resume ${memory.code}`, memory.isAskedFor ? "link" : `wake:${known}`);
	if (!answer.view?.name) memory.setGeneration(known);
	return answer;
}

/** Otherwise the friend would wait for someone who is not coming back. @param {Socket} socket @param {Listener} listener */
async function endAbandonedDuel(socket, listener) {
	const visit = abandoned.get();
	if (!visit) return;
	const answer = await insist(socket, `/resume ${visit.code}`, `abandon:${generationOf(visit)}`);
	abandoned.clear();
	listener.heard({ ...answer, text: [], replies: [] });
}

/**
 * Before a name, the server checks each wish and keeps it. The wishes stay in the address too.
 * @param {Socket} socket @param {Listener} listener
 */
async function lodgeWishes(socket, listener) {
	for (const word of WORDS.filter(wished)) {
		// The visit on offer returns to its own duel by itself. The link stays, in case it is not taken up.
		if (word === "join" && isOwnLink(memory.offer)) continue;
		const answer = await insist(socket, lineFor(word).text, "link");
		if (refusalIn(answer)) {
			withdraw(word);
			listener.heard(blamingLink(answer, word));
		} else {
			// The welcome shows what was accepted.
			listener.heard({ ...answer, replies: [] });
		}
	}
}

/**
 * The server has just been given a name or a code, and has tried the wishes that it kept. Any that it
 * refused is still in the address, so it is tried again, and its refusal is dealt with then.
 * @param {Socket} socket @param {Listener} listener @param {Message} answer @param {Line} line
 */
export async function arrive(socket, listener, answer, line) {
	const replies = answer.replies.filter(({ to }) => to !== "invalid" && to !== "busy");
	if (!refusalIn(answer)) withdrawSideGame();
	listener.heard({ ...answer, replies }, line);
	await endAbandonedDuel(socket, listener);
	return carryOutWishes(socket, listener);
}

/** With a name, each wish is a command that takes effect at once. @param {Socket} socket @param {Listener} listener */
async function carryOutWishes(socket, listener) {
	adoptInherited();
	if (isOwnLink(memory.visit)) withdraw("join");
	for (const word of /** @type {const} */ (["class", "variant", "opponent"])) {
		if (wished(word).toUpperCase() === memory.visit?.[word].toUpperCase()) withdraw(word);
	}
	for (const word of WORDS.filter(wished)) {
		const line = lineFor(word);
		listener.heard(await answerTo(socket, line), line);
	}
}

/** @param {Wish} word @returns {Line} */
function lineFor(word) {
	const isFirstPick = word === "variant" && Boolean(wished("opponent"));
	return { text: `/${word} ${wished(word)}`, wish: word, isFirstPick };
}

/**
 * Sends a line, and gives its answer. A wish leaves the address once it has been carried out, or has
 * proved impossible. It stays while the page asks whether to leave a duel for it.
 * @param {Socket} socket @param {Line} line
 */
export async function answerTo(socket, { text, question, wish, mayLeave, isFirstPick }) {
	/** @type {Prefix | undefined} */
	let prefix;
	if (mayLeave) prefix = "leave";
	if (isFirstPick) prefix = "first";
	if (!wish) return socket.ask(text, prefix ?? question);
	const answer = await insist(socket, text, prefix ?? "link");
	const refusal = refusalIn(answer);
	if (!needsLeaving(refusal)) withdraw(wish);
	// A link may name both a position and a friend, and then the friend comes first.
	if (wish === "join" && !refusal) withdraw("practice");
	return blamingLink(answer, wish);
}
