// The dialogue as text. A screen reader hears the game from here, so the notes beside the table,
// which repeat parts of it, are not read out again.

import { byId, make } from "./dom.js";
import { marked, paragraph, verbatim } from "./words.js";

/** @import {View} from "./page" */

const MOST_ENTRIES = 150;
/** A reader who has scrolled up keeps more. Every entry makes each turn slower to draw, so not all. */
const MOST_ENTRIES_SCROLLED_UP = 300;
/** The screen may be on a projector, so these are left out of an echo. */
const SECRETS = [
	// The teacher's key.
	/\b(?=[a-z -]*\d)\w{5}(?:[ -]?\w{5}){3}\b/gi,
	// A visit's code.
	/\b(?=[a-z-]*\d)\w{5}-?\w{5}\b/gi,
];
/** What follows these words is a code or a password, however it has been mistyped. */
const SECRET_AFTER_WORD = /((?:resume|^connect)\s+).+/i;
const SLACK_PX = 4;

const log = byId("log");
/** The transcript follows the game, unless the reader has scrolled up. */
let isFollowing = true;
let lastSize = "";
const size = () => `${log.clientWidth} by ${log.clientHeight}`;

function follow() {
	lastSize = size();
	const most = isFollowing ? MOST_ENTRIES : MOST_ENTRIES_SCROLLED_UP;
	while (log.childElementCount > most) log.firstElementChild?.remove();
	if (isFollowing) log.scrollTo(0, log.scrollHeight);
}

function noteWhereTheReaderIs() {
	const isAtTheEnd = log.scrollHeight - log.scrollTop - log.clientHeight < SLACK_PX;
	// A change of size can move the end out of view, and that is not the reader's doing.
	if (isAtTheEnd || size() === lastSize) isFollowing = isAtTheEnd;
}

/** @param {HTMLElement} entry */
function add(entry) {
	// A `scroll` event waits for the next frame. By then this entry would have moved the end away
	// from a reader who had just scrolled to it.
	noteWhereTheReaderIs();
	log.append(entry);
	follow();
}

/** @param {string[]} lines @param {View} [view] */
export function tell(lines, view) {
	if (lines.length > 0) add(make("div", {}, ...lines.map((line) => paragraph(line, view))));
}

/** @param {string} line @param {View} [view] */
export function echo(line, view) {
	const prompt = line.startsWith("/") ? [] : marked(view?.prompt ?? "", view);
	let shown = line.replace(SECRET_AFTER_WORD, "$1…");
	for (const secret of SECRETS) shown = shown.replace(secret, "…");
	add(make("p", {}, ...prompt, make("kbd", {}, verbatim(shown))));
}

export const clear = () => log.replaceChildren();

new ResizeObserver(follow).observe(log);
log.onscroll = noteWhereTheReaderIs;
