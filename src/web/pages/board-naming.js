// The board's "New class" form. It suggests a tag, and checks the teacher's before the class sees it.

import { choicesFor, goTo } from "./board-choices.js";
import { requestStanding, showTrouble } from "./board-request.js";
import { byId, fill } from "./dom.js";

/** @import {Reply} from "./standing" */

/** None that is easily misread, and no vowels. */
const TAG_SYMBOLS = "3479CDFHJKMNPRTWX";
/** Three letters in a row can suggest a rude word, even with no vowel. */
const LIKE_A_WORD = /[A-Z]{3}/;
/** The game would take such a tag, typed alone, for a friend's invitation. */
const LIKE_AN_INVITATION = /\d[A-Z].*\d[A-Z]/;
/** The server has the last word on a tag (`text/class.rs`). This only tells of a slip sooner. */
const TAG = /^[\p{Alphabetic}\p{M}\p{N}\p{Pd}]{0,20}$/u;
/** The teacher's key without its hyphens is short enough for a tag. */
const LIKE_THE_KEY = /^(?=.*\d)[2-9A-HJKMNP-TV-Z]{19,20}$/i;
const RULE = "A tag is up to 20 letters, digits and hyphens, with no spaces, like YEAR-7.";

const form = byId("naming");
const entry = /** @type {HTMLInputElement} */ (byId("entry"));
/** Whether the teacher has been warned about the tag in the field, and may now open it anyway. */
let warned = false;

export function offerNewClass() {
	byId("new").onclick = () => show(Boolean(form.hidden));
	entry.oninput = checkSpelling;
	form.onkeydown = (event) => {
		if (event.key === "Escape") show(false);
	};
	form.onsubmit = async (event) => {
		event.preventDefault();
		const tag = await acceptedTag();
		if (!tag) return;
		show(false);
		goTo(choicesFor(tag));
	};
}

/** @param {boolean} open */
function show(open) {
	form.hidden = !open;
	byId("new").setAttribute("aria-expanded", `${open}`);
	if (!open) return byId("new").focus();
	entry.value = suggestTag();
	checkSpelling();
	entry.focus();
	entry.select();
}

function suggestTag() {
	for (;;) {
		const random = crypto.getRandomValues(new Uint32Array(5));
		const tag = Array.from(random, (it) => TAG_SYMBOLS[it % TAG_SYMBOLS.length]).join("");
		if (!LIKE_A_WORD.test(tag) && !LIKE_AN_INVITATION.test(tag)) return tag;
	}
}

/** @param {string} typed */
function mayBeATag(typed) {
	const text = typed.trim().normalize("NFKC");
	return TAG.test(text) && !LIKE_THE_KEY.test(text);
}

function checkSpelling() {
	if (mayBeATag(entry.value)) say("", "fine");
	else say(RULE, "refusal");
}

/** Asks the server about the tag in the field. Gives it if its board may open, and otherwise says why not. */
async function acceptedTag() {
	const typed = entry.value;
	const wasWarned = warned;
	// A key that was pasted here by mistake must not be sent in a URL.
	const reply = mayBeATag(typed) ? await requestStanding(new URLSearchParams({ class: typed })) : "refused";
	// The teacher has gone on typing, or has closed the form.
	if (entry.value !== typed || form.hidden) return null;
	if (reply === "refused") {
		say(`That cannot be a tag. ${RULE} It must not look like a player's code or the key.`, "refusal");
		return null;
	}
	if (typeof reply === "string") {
		say("", "fine");
		showTrouble("problem", "The server did not answer. Try again.");
		return null;
	}
	const warning = warningAbout(reply);
	if (!warning || wasWarned) return reply.class;
	say(warning, "warning");
	return null;
}

/** @param {Reply} reply */
function warningAbout(reply) {
	if (reply.players !== undefined) {
		const advice = "If that is not your class, choose another tag.";
		const students = reply.class_size + reply.hidden;
		const who = students === 1 ? "1 student" : `${students} students`;
		if (students) return `${reply.class} is having a lesson now, with ${who}. ${advice}`;
		if (reply.earlier_lessons) return `${reply.class} has had lessons before. ${advice}`;
	}
	const unknown = reply.keeps_scores && !reply.fresh;
	return unknown ? `The server is busy, and cannot tell whether ${reply.class} has been used.` : "";
}

/** @param {string} text @param {"fine" | "warning" | "refusal"} verdict */
function say(text, verdict) {
	warned = verdict === "warning";
	fill("problem", text);
	fill("open", warned ? "Open it anyway" : "Open its board");
	entry.setAttribute("aria-invalid", `${verdict === "refusal"}`);
}
