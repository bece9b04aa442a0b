// The game's page: passes what the player does to the server, and what it says to the screen.

import { Connection } from "./connection.js";
import { drawControls, field, refocus, slider } from "./controls.js";
import { byId, fill, make } from "./dom.js";
import { Game } from "./game.js";
import { drawTable } from "./table.js";
import * as transcript from "./transcript.js";

/**
 * @import {Request} from "./connection.js"
 * @import {Line, Turn} from "./lines.js"
 */

/** Longer than a double tap, and long enough to see Nimatron take its stones. */
const REST_MS = 600;

const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
const picker = /** @type {HTMLDialogElement} */ (byId("picker"));
const connection = new Connection({ turn: onTurn, fresh: onFresh, closed: onClosed });
let game = new Game();
let resting = 0;
/** The page put the focus in the field, and takes it back after one line. */
let fieldIsLent = false;

const isReady = () => connection.ready && !resting;

function stage() {
	const { state } = connection;
	return state === "open" || state === "connecting" ? (game.prompt?.kind ?? "start") : state;
}

function draw() {
	drawTable(game, slider.valueAsNumber);
	drawControls(game, stage(), isReady());
	const waiting = game.prompt ? "Reconnecting…" : "Connecting…";
	fill("status", connection.state === "connecting" ? waiting : "");
}

/** @param {string[]} texts */
function note(...texts) {
	fill("note", texts.join(" "));
}

function rest() {
	clearTimeout(resting);
	resting = setTimeout(() => {
		resting = 0;
		delete document.body.dataset.thinking;
		draw();
	}, REST_MS);
	draw();
}

/** Asks what is being played. A reply also shows that the connection is alive. */
function check() {
	connection.send({ text: "/pile", quiet: true });
}

/** @param {Turn} turn @param {Request} [request] */
function onTurn({ lines, prompt }, request) {
	for (const line of lines) game.hear(line);
	game.ask(prompt);
	if (prompt.kind === "pile") [slider.min, slider.max] = prompt.range.map(String);
	if (!request?.quiet) {
		/** @param {Line["kind"]} kind */
		const has = (kind) => lines.some((line) => line.kind === kind);
		if (request) transcript.echo(request.text);
		transcript.tell(lines, game.name, /^\/?resume$/i.test(request?.text.trim() ?? ""));
		transcript.ask(prompt.text);
		const warnings = lines.filter(({ kind }) => kind === "invalid" || kind === "lastCall");
		if (request || game.name) note(...warnings.map(({ text }) => text));
		request?.onReply?.(lines);
		if (has("welcome") || has("won") || !(has("take") || has("playing") || has("lastCall"))) check();
	}
	draw();
	const leaveField = fieldIsLent && !field.value && prompt.kind !== "name" && !request?.quiet;
	refocus(stage(), leaveField);
	if (leaveField || prompt.kind === "name") fieldIsLent = !leaveField;
}

/** @param {boolean} gone */
function onFresh(gone) {
	game = new Game();
	transcript.clear();
	note(gone ? "Your earlier game is no longer on the server, so this is a fresh start." : "");
}

/** @param {Line[]} lastWords */
function onClosed(lastWords) {
	for (const line of lastWords) game.hear(line);
	if (connection.state !== "refused") transcript.tell(lastWords, game.name);
	if (connection.state === "connecting") {
		note();
	} else {
		// The very last line is the goodbye.
		const reasons = lastWords.slice(0, -1).filter(({ kind }) => kind === "text");
		note(reasons.at(-1)?.text ?? "Thanks for playing!");
		sheet.close();
		picker.close();
	}
	draw();
	refocus(stage(), false);
}

/** @param {string} title @param {Line[]} lines */
function show(title, lines) {
	fill("title", title);
	byId("text").replaceChildren(...lines.map(({ text }) => make("p", {}, text)));
	// Runs of spaces inside a line mean columns.
	byId("text").className = lines.some(({ text }) => /\S {2}/.test(text)) ? "columns" : "";
	if (!sheet.open) sheet.showModal();
}

/** @param {HTMLElement} button */
function press(button) {
	const { answer, command, title, variant, opponent, step } = button.dataset;
	if (step) {
		slider.stepUp(Number(step));
		draw();
	} else if (variant || opponent) {
		const text = variant ? `/variant ${variant}` : `/opponent ${opponent}`;
		const onReply = (/** @type {Line[]} */ [line]) => {
			Object.assign(game.next, variant ? { variant } : { opponent });
			if (game.name) note(line.text);
		};
		connection.send({ text, onReply });
	} else if (answer && isReady()) {
		connection.send({ text: answer });
		document.body.dataset.thinking = "";
		rest();
	} else if (command && isReady()) {
		/** @param {Line[]} lines */
		const onReply = (lines) => (title ? show(title, lines) : note(...lines.map(({ text }) => text)));
		connection.send({ text: command, onReply });
		rest();
	}
}

/** @param {KeyboardEvent} event */
function onKey(event) {
	const { key, target } = event;
	if (target === field) {
		// Safari ends the composition before this event, and only the old code tells.
		if (key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
		return;
	}
	if (event.ctrlKey || event.metaKey || event.altKey || sheet.open || picker.open) return;
	// A key that is held down answers once.
	if (event.repeat && key === "Enter") return event.preventDefault();
	if (key === "Enter" && target === slider) return press(byId("put"));
	if (!/^\S$/.test(key) || event.repeat) return;
	const shortcut = `[data-stages]:not([hidden]) > [aria-keyshortcuts="${CSS.escape(key)}" i]`;
	const button = document.querySelector(shortcut);
	if (button instanceof HTMLElement) return press(button);
	fieldIsLent = true;
	field.focus();
}

function startAfresh() {
	onFresh(false);
	field.value = "";
	connection.startAfresh();
	rest();
}

addEventListener("keydown", onKey);
addEventListener("click", ({ target }) => {
	const button = target instanceof Element && target.closest("button");
	if (button) press(button);
});
byId("typing").onsubmit = (event) => {
	event.preventDefault();
	if (connection.state !== "open") return;
	connection.send({ text: field.value });
	field.value = "";
	draw();
};
slider.oninput = draw;
byId("new").onclick = startAfresh;
byId("again").onclick = () => resting || startAfresh();
byId("continue").onclick = () => {
	connection.open();
	rest();
};
byId("choose").onclick = () => picker.showModal();
for (const dialog of [sheet, picker]) {
	// The rest keeps a second tap from falling through to a stone.
	dialog.oncancel = rest;
	dialog.querySelector(".main")?.addEventListener("click", () => {
		dialog.close();
		rest();
	});
}
for (const event of ["online", "visibilitychange"]) {
	addEventListener(event, () => {
		if (document.hidden) return;
		connection.hurry();
		check();
	});
}

connection.open();
draw();
