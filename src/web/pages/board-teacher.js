// The teacher's view as a whole: what the server has said of the marks, and which parts are on show.

import { choose, query, showsEveryone } from "./board-choices.js";
import { drawClasses } from "./board-classes.js";
import { correctEntry, correctLeftOutEntry, correctLesson } from "./board-correct.js";
import { offerDownloads } from "./board-download.js";
import { drawEveryone, offerEditing } from "./board-everyone.js";
import { forgetReplacedKey, teacherKey } from "./board-key.js";
import { offerLessons } from "./board-lessons.js";
import { requestSheet } from "./board-request.js";
import { byId, fill } from "./dom.js";

/** @import {Contents, Failure, Lesson, Sheet, Standing} from "./standing" */

/** Two lessons of a class begin at least this far apart. */
const LESSON_GAP_MS = 3 * 60 * 60 * 1000;
/** @type {Contents} */
const NO_CONTENTS = { lessons: [], left_out: 0 };

/** @type {Sheet | null} */
let sheet = null;
/** These stay on offer while the sheet of a newly picked lesson is on its way. */
let contents = NO_CONTENTS;

const chosenLesson = () => query.get("lesson") ?? "";

export function forgetSheet() {
	sheet = null;
}

export function forgetMarks() {
	sheet = null;
	contents = NO_CONTENTS;
}

/** Gives `null` if no marks are wanted. */
export function requestMarks() {
	const key = showsEveryone() && query.has("class") ? teacherKey() : "";
	return key ? requestSheet(query, key) : null;
}

/** This may change a choice or the key, and so begin another poll. @param {Sheet | Failure | null} marks */
export function takeMarks(marks) {
	if (marks === null || marks === "unanswered") return;
	if (marks === "locked") return forgetReplacedKey();
	// The lesson in the address is damaged.
	if (marks === "refused") return query.has("lesson") ? choose("lesson", "") : forgetMarks();
	contents = marks;
	const isLessonGone = !["", "all", "left-out"].includes(chosenLesson()) && !marks.picked.length;
	if (isLessonGone) return choose("lesson", sameLessonIn(marks.lessons));
	sheet = marks;
}

/**
 * A lesson is known by its start, which moves when its first entry is moved or left out. This gives
 * the chosen lesson's new start, or nothing if the whole lesson has gone.
 * @param {Lesson[]} lessons
 */
function sameLessonIn(lessons) {
	const began = Number(chosenLesson());
	const same = lessons.find((it) => it.began !== began && Math.abs(it.began - began) < LESSON_GAP_MS);
	return same ? `${same.began}` : "";
}

/**
 * This runs for the projector too, when there is no sheet, so that no mark stays in the page.
 * @param {Standing | null} standing
 */
export function drawTeachersView(standing) {
	const hasKey = Boolean(teacherKey());
	const tag = standing?.class ?? query.get("class") ?? "";
	const chosen = chosenLesson();
	fill("whose", tag ? `in ${tag}` : "");
	byId("unlock").hidden = hasKey;
	byId("marks").hidden = !hasKey;
	byId("marks").classList.toggle("classless", !query.has("class"));
	const hasNoEntries = !query.has("class") || (sheet?.lessons.length === 0 && !sheet.left_out);
	drawClasses(hasKey && showsEveryone() && hasNoEntries);
	offerLessons(contents, chosen);
	offerDownloads(tag, contents, chosen);
	drawEveryone(standing, sheet, { chosen, byName: query.get("sort") === "name" });

	const correct = chosen === "left-out" ? correctLeftOutEntry : correctEntry;
	offerEditing((student, button) => correct(tag, student, button));
	const lesson = chosen === "all" ? undefined : sheet?.picked[0];
	const leaveOut = byId("leave-out-lesson");
	leaveOut.toggleAttribute("disabled", !lesson);
	leaveOut.onclick = lesson ? () => correctLesson(tag, lesson, leaveOut) : null;
}
