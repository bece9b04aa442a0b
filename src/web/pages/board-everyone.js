// The board's view for the teacher: a row for each student, with those who need help first.
//
// The figures change every second, and the teacher must still be able to read a row or copy it. So
// each student keeps one row, only its changed cells are written, and the rows seldom change places.

import { lessonName } from "./board-lessons.js";
import { byId, fill, make } from "./dom.js";

/** @import {Student, Sheet, Standing} from "./standing" */

/** A student who has not moved for this long has paused. */
const PAUSE_SECONDS = 60;
/** The rows stay in place for this long after they were sorted, and after each sign of a reader. */
const HOLD_MS = 15_000;
/** A list of more rows is laid out in another way, for speed: see `board.css`. */
const LONG_LIST = 200;
const DOING = { own_game: "own game", practice: "practising", inviting: "inviting", duel: "in a duel" };
/** @type {[string, number][]} Each unit of time with its seconds, the longest first. */
const UNITS = [
	["d", 86400],
	["h", 3600],
	["min", 60],
];

const body = byId("students");
/** @type {Map<string, HTMLElement>} Each student's row, by their id. */
const rows = new Map();
/** @type {(Node | null)[]} Where the selection begins and ends, if there is one. */
let selectionEnds = [];
let heldUntil = 0;
let pointedAt = false;
/** The teacher has asked for a fresh order, which then comes even while they read. */
let sortWanted = true;

export function sortAtNextDrawing() {
	sortWanted = true;
}

/**
 * With no `sheet`, this takes every mark off the page.
 * @param {Standing | null} standing @param {Sheet | null} sheet @param {{allLessons: boolean, byName: boolean}} choices
 */
export function drawEveryone(standing, sheet, { allLessons, byName }) {
	const lesson = allLessons ? undefined : sheet?.picked[0];
	fill("which", lesson ? `lesson of ${lessonName(lesson.began)}:` : "");
	fill("count", sheet ? headCount(sheet, allLessons) : "");
	fill("when", allLessons ? "Lesson" : "Last move");
	byId("nobody").hidden = sheet?.lessons.length !== 0;
	byId("order").hidden = !lesson?.in_progress;
	if (!standing || !sheet) return removeRowsExcept(new Set());

	// The server lists them by name. Nobody can be helped in a past lesson, so that stays by name.
	const students = !byName && lesson?.in_progress ? byNeed(sheet.students, standing.goal) : sheet.students;
	const ids = new Set(students.map((it) => it.id));
	// When a new lesson begins, its rows must not wait at the end for their first sorting.
	if (![...rows.keys()].some((id) => ids.has(id))) sortAtNextDrawing();
	// Asking for the selection makes the browser lay out the page, so it is asked once, before any writing.
	selectionEnds = endsOfSelection();
	removeRowsExcept(ids);
	byId("table").classList.toggle("long", students.length > LONG_LIST);
	arrange(students.map((it) => drawRow(it, standing, allLessons)));
}

/** @param {Sheet} sheet @param {boolean} allLessons */
function headCount({ picked, students }, allLessons) {
	const entries = picked.reduce((sum, lesson) => sum + lesson.students, 0);
	const here = students.filter((it) => it.here).length;
	const notes = [`${entries} ${allLessons ? "entries" : "joined"}`, `${here} here`];
	if (students.length < entries)
		notes.push(`the latest ${students.length} are listed, and Download has them all`);
	return notes.join(", ");
}

/** One who has reached the goal may rest. @param {Student} student @param {number} goal */
const isStalled = (student, goal) =>
	student.here && student.idle_seconds >= PAUSE_SECONDS && student.best_run < goal;

/** Those who need help most come first. @param {Student[]} students @param {number} goal */
function byNeed(students, goal) {
	const needs = students.map((student) => ({ student, need: need(student, goal) }));
	needs.sort((a, b) => {
		const index = a.need.findIndex((value, index) => value !== b.need[index]);
		return index < 0 ? 0 : a.need[index] - b.need[index];
	});
	return needs.map((it) => it.student);
}

/**
 * What the order goes by, the weightiest first. A lower number is a greater need.
 * @param {Student} student @param {number} goal
 */
function need(student, goal) {
	const chances = student.chances + student.side.chances;
	const found = student.found + student.side.found;
	const hints = student.hints + student.side.hints;
	return [
		student.here ? 0 : 1,
		student.moved ? 1 : 0,
		isStalled(student, goal) ? 0 : 1,
		chances ? found / chances : 0,
		-hints,
		found - chances,
		found,
	];
}

/** @param {Set<string>} ids */
function removeRowsExcept(ids) {
	for (const [id, row] of rows) {
		if (ids.has(id)) continue;
		row.remove();
		rows.delete(id);
	}
}

/**
 * Brings a student's row up to date. A newcomer's is added at the end.
 * @param {Student} student @param {Standing} standing @param {boolean} allLessons
 */
function drawRow(student, { goal, variant }, allLessons) {
	const row = rows.get(student.id) ?? addRow(student.id);
	row.classList.toggle("stalled", isStalled(student, goal));
	row.classList.toggle("reached", student.best_run >= goal);
	const [name, doing, hidden, ...cells] = row.querySelectorAll("bdi, small, em, td");
	write(name, student.name);
	write(hidden, student.hidden ? "hidden name" : "");
	const isElsewhere = student.variant && student.variant !== variant;
	const activity = student.doing ? DOING[student.doing] : "away";
	write(doing, isElsewhere ? `${activity}, on ${student.variant}` : activity);
	doing.className = student.here ? "here" : "away";
	const texts = [
		allLessons ? lessonName(student.lesson) : lastMove(student),
		student.percent === null ? "–" : `${student.percent}%`,
		...[student, student.side].flatMap((marks) => [
			`${marks.found} of ${marks.chances}`,
			`${marks.hints}`,
			`${marks.best_run}`,
		]),
	];
	for (const [index, text] of texts.entries()) write(cells[index], text);
	return row;
}

/** @param {string} id */
function addRow(id) {
	const name = make("bdi", { translate: "no" });
	const heading = make("th", { scope: "row" }, name, " ", make("small", {}), " ", make("em", {}));
	const row = make("tr", {}, heading, ...Array.from({ length: 8 }, () => make("td", {})));
	rows.set(id, row);
	body.append(row);
	return row;
}

/**
 * New text would cut short a selection that begins or ends in the element, so then it waits.
 * @param {Element} element @param {string} text
 */
function write(element, text) {
	if (element.textContent === text || selectionEnds.some((end) => element.contains(end))) return;
	element.textContent = text;
}

function endsOfSelection() {
	const selection = getSelection();
	return !selection || selection.isCollapsed ? [] : [selection.anchorNode, selection.focusNode];
}

/** @param {Student} student */
function lastMove({ moved, idle_seconds: seconds }) {
	const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["s", 1];
	const time = `${Math.floor(seconds / size)}\u00a0${unit}`;
	return moved ? `${time} ago` : `none in ${time}`;
}

/** Puts the rows in this order, unless somebody may be reading them. @param {HTMLElement[]} wanted */
function arrange(wanted) {
	const inOrder = wanted.every((row, index) => body.children[index] === row);
	const sorts = sortWanted || (!inOrder && !isBeingRead());
	if (sorts && !inOrder) body.append(...wanted);
	if (sorts) hold();
	sortWanted = false;
	byId("resort").classList.toggle("due", !inOrder && !sorts);
}

function isBeingRead() {
	return pointedAt || selectionEnds.length > 0 || performance.now() < heldUntil;
}

function hold() {
	heldUntil = performance.now() + HOLD_MS;
}

for (const sign of ["pointermove", "pointerdown", "keydown", "scroll"]) addEventListener(sign, hold);
// `:hover` would not do: on a touch screen it stays on whatever was touched last.
body.onpointerenter = () => {
	pointedAt = true;
};
body.onpointerleave = () => {
	pointedAt = false;
};
