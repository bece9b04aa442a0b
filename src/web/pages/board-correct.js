// The dialog in which the teacher corrects an entry or a whole lesson.
//
// It stands apart from the table, and keeps what it was opened for. So the rows may change or go
// while the teacher types. The server has the rules for names and tags, and words each refusal.

import { forgetReplacedKey, teacherKey } from "./board-key.js";
import { countOfEntries, lessonName } from "./board-lessons.js";
import { requestCorrection } from "./board-request.js";
import { byId, fill, make, valueIn } from "./dom.js";

/**
 * @import {Lesson, Student} from "./standing"
 * @typedef {Record<string, string>} Fields Some of the fields that `POST correct` takes.
 */

const UNANSWERED = "The server did not answer, so this may not have been saved. Try again.";
const PARTS = ["renaming", "moving", "leaving-out", "putting-back"];

const dialog = byId("correction");
const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {{tag: string, opener: HTMLElement, isSaving: boolean} | null} Set while the dialog is open. */
let opened = null;
let corrected = () => {};

/** @param {() => void} listener Told of each correction that the server has made. */
export function offerCorrections(listener) {
	corrected = listener;
	byId("cancel").onclick = cancel;
	addEventListener("keydown", (event) => {
		if (event.key === "Escape") cancel();
		if (event.key === "Tab" && opened) keepFocusInside(event);
	});
	dialog.addEventListener("click", ignoreSecondClick, { capture: true });
}

/** Tab goes round within the dialog. Cancel is its last control. @param {KeyboardEvent} event */
function keepFocusInside(event) {
	const controls = [...dialog.querySelectorAll("input, button")].filter((it) => !it.closest("[hidden]"));
	const place = controls.indexOf(/** @type {Element} */ (event.target));
	if (event.shiftKey && place <= 0) {
		event.preventDefault();
		byId("cancel").focus();
	}
	// The browser then moves on from the dialog itself to its first control.
	if (!event.shiftKey && (place < 0 || place === controls.length - 1)) dialog.focus();
}

/** A double click on Edit must not press whatever has come under the pointer. @param {MouseEvent} event */
function ignoreSecondClick(event) {
	if (event.detail < 2) return;
	event.preventDefault();
	event.stopPropagation();
}

/** @param {string} tag @param {Student} student @param {HTMLElement} opener */
export function correctEntry(tag, student, opener) {
	const entry = `${student.entry}`;
	input("new-name").value = student.name;
	onSubmit("renaming", () => send({ entry, rename: valueIn("new-name") }, "Renamed"));
	byId("rename-all").onclick = () => send({ name: student.name, rename: valueIn("new-name") }, "Renamed");
	onSubmit("moving", () => send({ entry, move_to: valueIn("new-class") }, "Moved"));
	byId("leave-out").onclick = () => send({ entry, leave_out: "" }, "Left out");
	open(tag, opener, titleOf(student), ["renaming", "moving", "leaving-out"]);
}

/** @param {string} tag @param {Student} student @param {HTMLElement} opener */
export function correctLeftOutEntry(tag, student, opener) {
	byId("put-back").onclick = () => send({ entry: `${student.entry}`, put_back: "" }, "Put back");
	byId("put-back-all").onclick = () => send({ lesson: `${student.lesson}`, put_back: "" }, "Put back");
	open(tag, opener, titleOf(student), ["putting-back"]);
}

/** @param {string} tag @param {Lesson} lesson @param {HTMLElement} opener */
export function correctLesson(tag, { began, students }, opener) {
	byId("leave-out").onclick = () => send({ lesson: `${began}`, leave_out: "" }, "Left out");
	open(
		tag,
		opener,
		[`The whole lesson of ${lessonName(began)}, with ${countOfEntries(students)}`],
		["leaving-out"],
	);
}

/** Closes the dialog, and leaves no name and no news in the page. */
export function withdrawCorrection() {
	opened = null;
	byId("backdrop").hidden = true;
	byId("subject").replaceChildren();
	for (const id of ["new-name", "new-class"]) input(id).value = "";
	for (const id of ["outcome", "done"]) fill(id, "");
}

/** @param {Student} student */
function titleOf({ name, lesson }) {
	return [make("bdi", { translate: "no" }, name), `, in the lesson of ${lessonName(lesson)}`];
}

/** @param {string} id @param {() => void} action */
function onSubmit(id, action) {
	byId(id).onsubmit = (event) => {
		event.preventDefault();
		action();
	};
}

/** @param {string} tag @param {HTMLElement} opener @param {(Node | string)[]} title @param {string[]} parts */
function open(tag, opener, title, parts) {
	opened = { tag, opener, isSaving: false };
	byId("subject").replaceChildren(...title);
	for (const id of PARTS) byId(id).hidden = !parts.includes(id);
	fill("done", "");
	byId("backdrop").hidden = false;
	// The focus in a field would bring up a phone's keyboard, over the other choices.
	dialog.focus();
}

/** The dialog waits for the server's answer, so that a failure is never missed. */
function cancel() {
	if (opened && !opened.isSaving) close(opened.opener);
}

/** @param {HTMLElement} opener */
function close(opener) {
	withdrawCorrection();
	opener.focus({ preventScroll: true });
}

/** @param {Fields} fields @param {string} verb How the news of success begins. */
async function send(fields, verb) {
	const sender = opened;
	if (!sender || sender.isSaving) return;
	sender.isSaving = true;
	fill("outcome", "Saving…");
	const answer = await requestCorrection(new URLSearchParams({ class: sender.tag, ...fields }), teacherKey());
	sender.isSaving = false;
	// The board has been locked meanwhile, or has gone to another class.
	if (opened !== sender) return;
	if (answer === "locked") return forgetReplacedKey("Nothing was changed.");
	if (typeof answer === "string" || "refusal" in answer) {
		fill("outcome", typeof answer === "string" ? UNANSWERED : answer.refusal);
		return byId("outcome").scrollIntoView({ block: "nearest" });
	}
	close(sender.opener);
	fill("done", `${verb} ${countOfEntries(answer.changed)}.`);
	corrected();
}
