// Reads the server's refusals, and rewords those whose words suit only a terminal.

import { sentencesOf } from "./words.js";

/** @import {Message, Reply, View, Wish} from "./page" */

/** Every refusal begins so. It is one of the fixed lines. */
const INVALID = "That is invalid: ";
/** A new invitation would end the duel that a dropped player is trying to get back to. */
const BACK_TO_A_DUEL =
	"If you were in that duel, go back to the browser in which you played it, or enter your code under Menu.";

/** @param {Message} message */
export const refusalIn = ({ replies }) => replies.find(({ to }) => to === "invalid" || to === "busy");

/** Whether only the player's duel or invitation is in the way. @param {Reply | undefined} refusal */
export const needsLeaving = (refusal) => refusal?.why === "in_a_duel" || refusal?.why === "inviting";

/**
 * The page's own advice, for the refusals whose advice from the server names a command to type.
 * @param {Reply} refusal @param {View} [view]
 */
export function ownAdvice({ why }, view) {
	if (why === "no_such_invitation") return `${BACK_TO_A_DUEL} If not, check the code with your friend.`;
	if (why !== "tag_as_name") return undefined;
	const tag = view?.wishes?.class;
	return tag
		? `You are joining class ${tag}, so type only your name.`
		: "Enter the tag with the button above.";
}

/**
 * The server's refusal is for somebody who typed the line. This player only opened a link.
 * @param {Message} answer @param {Wish} word The part of the link that was refused. @returns {Message}
 */
export function blamingLink(answer, word) {
	const refusal = refusalIn(answer);
	if (!refusal) return answer;
	// The page asks whether to leave, so nothing is at fault.
	if (needsLeaving(refusal)) return { ...answer, text: [] };
	const text = [faultOfLink(refusal, word, answer.view)];
	return { ...answer, text, replies: [{ ...refusal, why: null, body: text, advice: null }] };
}

/** @param {Reply} refusal @param {Wish} word @param {View | null} view */
function faultOfLink(refusal, word, view) {
	if (word === "join") {
		const advice =
			view?.mode === "duel"
				? "Your duel goes on."
				: `${BACK_TO_A_DUEL} If not, ask your friend for a new link.`;
		return `This link has been used, or has expired. ${advice}`;
	}
	// What follows a semicolon names a command to type.
	const reason = sentencesOf(refusal)[0].replace(INVALID, "").replace(/;.*/, ".");
	const part = word === "practice" ? "position" : word;
	return `This link's ${part} is not valid: ${reason} Ask whoever sent it for a new link.`;
}
