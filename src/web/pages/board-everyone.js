// The board's view for the teacher: a row for each student, with those who need help first.
//
// The figures change every second, and the teacher must still be able to read a row or copy it. So
// each student keeps one row, only its changed cells are written, and the rows seldom change places.

import { countOfEntries, lessonName } from "./board-lessons.js";
import { byId, fill, make, times } from "./dom.js";

/**
 * @import {Student, Sheet, Standing} from "./standing"
 * @typedef {object} Row
 * @property {Student} student As last drawn.
 * @property {HTMLElement} element
 * @property {HTMLElement} edit Its button.
 * @property {HTMLElement[]} fields The elements that have text: three in its heading, and then its cells.
 */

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
/** @type {Map<number, Row>} By the entry's number. */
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

/** @param {(student: Student, button: HTMLElement) => void} edit What a row's Edit button does. */
export function offerEditing(edit) {
	body.onclick = (event) => {
		const row = [...rows.values()].find((it) => it.edit === event.target);
		if (row) edit(row.student, row.edit);
	};
}

/**
 * With no `sheet`, this takes every mark off the page.
 * @param {Standing | null} standing @param {Sheet | null} sheet
 * @param {{chosen: string, byName: boolean}} choices `chosen` is what is picked under Show.
 */
export function drawEveryone(standing, sheet, { chosen, byName }) {
	const spansLessons = chosen === "all" || chosen === "left-out";
	const lesson = spansLessons ? undefined : sheet?.picked[0];
	fill("which", lesson ? `lesson of ${lessonName(lesson.began)}:` : "");
	fill("count", sheet ? headCount(sheet, chosen) : "");
	fill("when", spansLessons ? "Lesson" : "Last move");
	fill("nobody", sheet?.students.length === 0 ? whyNobody(sheet, chosen) : "");
	byId("order").hidden = !lesson?.in_progress;
	if (!standing || !sheet) return removeRowsExcept(new Set());

	// The server lists them by name. Nobody can be helped in a past lesson, so that stays by name.
	const students = !byName && lesson?.in_progress ? byNeed(sheet.students, standing.goal) : sheet.students;
	const entries = new Set(students.map((it) => it.entry));
	// When a new lesson begins, its rows must not wait at the end for their first sorting.
	if (![...rows.keys()].some((entry) => entries.has(entry))) sortAtNextDrawing();
	// Asking for the selection makes the browser lay out the page, so it is asked once, before any writing.
	selectionEnds = endsOfSelection();
	keepingTheFocus(() => {
		removeRowsExcept(entries);
		byId("table").classList.toggle("long", students.length > LONG_LIST);
		arrange(students.map((it) => drawRow(it, standing, spansLessons)));
	});
}

/** @param {Sheet} sheet @param {string} chosen */
function headCount({ picked, students, left_out }, chosen) {
	const counted = picked.reduce((sum, lesson) => sum + lesson.students, 0);
	const here = students.filter((it) => it.here).length;
	const isLeftOut = chosen === "left-out";
	const notes = isLeftOut
		? [`${left_out} left out`]
		: [chosen === "all" ? countOfEntries(counted) : `${counted} joined`, `${here} here`];
	if (students.length < (isLeftOut ? left_out : counted))
		notes.push(`the latest ${students.length} are listed, and Download has them all`);
	return notes.join(", ");
}

/** @param {Sheet} sheet @param {string} chosen */
function whyNobody({ left_out }, chosen) {
	if (chosen === "left-out") return "No entry of this class is left out.";
	return left_out ? "Every entry of this class is left out." : "Nobody has joined this class yet.";
}

/**
 * A row loses the focus when it is moved. If it is removed, the focus goes to the row that takes its place.
 * @param {() => void} change
 */
function keepingTheFocus(change) {
	const focused = body.querySelector("button:focus");
	if (!focused) return change();
	const place = [...body.children].findIndex((row) => row.contains(focused));
	change();
	const row = focused.isConnected ? focused.closest("tr") : (body.children[place] ?? body.lastElementChild);
	row?.querySelector("button")?.focus({ preventScroll: true });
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

/** @param {Set<number>} entries */
function removeRowsExcept(entries) {
	for (const [entry, row] of rows) {
		if (entries.has(entry)) continue;
		row.element.remove();
		rows.delete(entry);
	}
}

/**
 * Brings a student's row up to date. A newcomer's is added at the end.
 * @param {Student} student @param {Standing} standing @param {boolean} spansLessons
 */
function drawRow(student, { goal, variant }, spansLessons) {
	const row = rows.get(student.entry) ?? addRow(student);
	if (row.student.name !== student.name) row.edit.setAttribute("aria-label", `Edit ${student.name}`);
	row.student = student;
	row.element.classList.toggle("stalled", isStalled(student, goal));
	row.element.classList.toggle("reached", student.best_run >= goal);
	const [name, doing, hidden, ...cells] = row.fields;
	write(name, student.name);
	write(hidden, student.hidden ? "hidden name" : "");
	const isElsewhere = student.variant && student.variant !== variant;
	const activity = student.doing ? DOING[student.doing] : "away";
	write(doing, isElsewhere ? `${activity}, on ${student.variant}` : activity);
	doing.classList.toggle("here", student.here);
	doing.classList.toggle("away", !student.here);
	const texts = [
		spansLessons ? lessonName(student.lesson) : lastMove(student),
		student.percent === null ? "–" : `${student.percent}%`,
		...[student, student.side].flatMap((marks) => [
			`${marks.found} of ${marks.chances}`,
			`${marks.hints}`,
			`${marks.best_run}`,
		]),
	];
	for (const [index, text] of texts.entries()) write(cells[index], text);
	return row.element;
}

/** @param {Student} student @returns {Row} */
function addRow(student) {
	const [name, doing, hidden] = [make("bdi", { translate: "no" }), make("small", {}), make("em", {})];
	const heading = make("th", { scope: "row" }, name, " ", doing, " ", hidden);
	const cells = times(8, () => make("td", {}));
	const edit = make("button", { type: "button", "aria-label": `Edit ${student.name}` }, "Edit");
	const element = make("tr", {}, heading, ...cells, make("td", { class: "edit" }, edit));
	const row = { student, element, edit, fields: [name, doing, hidden, ...cells] };
	rows.set(student.entry, row);
	body.append(element);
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
