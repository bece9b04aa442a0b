// The teacher's view as a whole: what the server has said of the marks, and which parts are on show.

import { choose, query, showsEveryone } from "./board-choices.js";
import { offerDownloads } from "./board-download.js";
import { drawEveryone } from "./board-everyone.js";
import { forgetReplacedKey, teacherKey } from "./board-key.js";
import { offerLessons } from "./board-lessons.js";
import { requestSheet } from "./board-request.js";
import { byId, fill } from "./dom.js";

/** @import {Failure, Lesson, Sheet, Standing} from "./standing" */

/** @type {Sheet | null} */
let sheet = null;
/** @type {Lesson[]} These stay on offer while the sheet of a newly picked lesson is on its way. */
let lessons = [];

export function forgetSheet() {
	sheet = null;
}

export function forgetMarks() {
	sheet = null;
	lessons = [];
}

/** Gives `null` if no marks are wanted. */
export function requestMarks() {
	const key = showsEveryone() ? teacherKey() : "";
	return key ? requestSheet(query, key) : null;
}

/** This may change a choice or the key, and so begin another poll. @param {Sheet | Failure | null} marks */
export function takeMarks(marks) {
	if (marks === "unanswered") return;
	if (marks === "locked") return forgetReplacedKey();
	const answer = marks === "refused" ? null : marks;
	// The address may be damaged, or name a lesson that has since been removed.
	if (marks && query.has("lesson") && !answer?.picked.length) return choose("lesson", "");
	sheet = answer;
	lessons = answer?.lessons ?? [];
}

/** This runs for the projector too, when there is no sheet, so that no mark stays in the page. @param {Standing | null} standing */
export function drawTeachersView(standing) {
	const hasKey = Boolean(teacherKey());
	const tag = standing?.class ?? "";
	const lesson = query.get("lesson") ?? "";
	fill("whose", tag);
	byId("unlock").hidden = hasKey;
	byId("marks").hidden = !hasKey;
	offerLessons(lessons, lesson);
	offerDownloads(tag, lessons, lesson);
	drawEveryone(standing, sheet, { allLessons: lesson === "all", byName: query.get("sort") === "name" });
}
