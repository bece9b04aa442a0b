// The list of the classes that played last, in which the teacher finds a forgotten or mistyped tag.

import { choicesFor, goTo } from "./board-choices.js";
import { forgetReplacedKey, teacherKey } from "./board-key.js";
import { lessonSummary } from "./board-lessons.js";
import { requestClasses } from "./board-request.js";
import { byId, fill, make } from "./dom.js";

/** @import {RecentClass} from "./standing" */

const toggle = byId("list-classes");

/** @type {boolean | null} Whether the teacher has unfolded the list or folded it, if they have done either. */
let isWanted = null;
/** @type {Promise<unknown> | null} The request whose answer is on show or on its way. */
let request = null;

toggle.onclick = () => {
	isWanted = Boolean(byId("classes").hidden);
	drawClasses(false);
};

export function forgetClasses() {
	isWanted = null;
	drawClasses(false);
}

/** Has the next drawing ask the server again. */
export function refreshClasses() {
	request = null;
}

/** @param {boolean} isNeeded Whether the board has no class with marks. The list then unfolds by itself. */
export function drawClasses(isNeeded) {
	const isOpen = isWanted ?? isNeeded;
	byId("classes").hidden = !isOpen;
	toggle.setAttribute("aria-expanded", `${isOpen}`);
	if (!isOpen) {
		request = null;
		fill("recent", "");
	} else if (!request) askForClasses();
}

async function askForClasses() {
	const thisRequest = requestClasses(teacherKey());
	request = thisRequest;
	const answer = await thisRequest;
	if (request !== thisRequest) return;
	if (answer === "locked") return forgetReplacedKey();
	if (typeof answer === "string") {
		// The board's next drawing asks again.
		request = null;
		return fill("recent", "The server cannot list the classes just now.");
	}
	const { classes } = answer;
	fill("recent", classes, () => (classes.length ? classes.map(button) : ["No class has played yet."]));
}

/** @param {RecentClass} recent */
function button({ class: tag, last_lesson, students }) {
	const name = make("bdi", { translate: "no" }, tag);
	const summary = make("small", {}, lessonSummary(last_lesson, students));
	const element = make("button", { type: "button" }, name, " ", summary);
	element.onclick = () => {
		const choices = choicesFor(tag);
		choices.set("view", "everyone");
		isWanted = null;
		toggle.focus();
		goTo(choices);
	};
	return element;
}
