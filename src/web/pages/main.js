// The game's page: sends what the player does as lines, and draws the latest view.

import { Connection } from "./connection.js";
import { drawControls, field, refocus, slider } from "./controls.js";
import { dialogs, present } from "./dialogs.js";
import { byId, fill, make, started } from "./dom.js";
import { memory, readLink, wish, wishedCommands } from "./memory.js";
import { modal } from "./modal.js";
import { drawTable } from "./table.js";
import * as transcript from "./transcript.js";

/** @import {Message, View} from "./protocol" */

const TROUBLES = {
	"": "Reconnecting…",
	restart: "The server is restarting. Your game will come back.",
	blocked: "This page cannot open its WebSocket. A proxy or a filter may be blocking it.",
	outdated: "This page is out of date. Please reload it.",
};
/** By then the server has given up on a phone that slept, which may never be told. */
const ASLEEP_MS = 50_000;

readLink();
const connection = new Connection({ heard, fresh, sent, changed: draw });
/** @type {View | undefined} */
let view;
/** A new tab only offers the last visit, because machines are shared. */
let offer = memory.code ? undefined : memory.last();
/** @type {string[]} What is worth reading since the player last did something. */
let notes = [];
let hiddenAt = 0;

/** @type {import("./dialogs.js").Page} */
const page = {
	get view() {
		return view;
	},
	get menu() {
		return connection.menu;
	},
	get visit() {
		const { code, name, class: tag, next } = view ?? {};
		return code && name ? { code, name, class: tag ?? "", ...next } : offer;
	},
	say(...lines) {
		const taken = lines.every((line) => connection.send(line));
		if (taken) notes = [];
		modal.rest();
		return taken;
	},
	startAfresh() {
		// Otherwise a friend would wait for someone who is not coming back.
		if (view?.name && view.mode !== "ordinary" && connection.state === "open") connection.send("/back");
		memory.forget(page.visit);
		[view, offer, notes, field.value] = [undefined, undefined, [], ""];
		connection.startAfresh();
		modal.close();
	},
};

function stage() {
	const { state } = connection;
	if (state === "refused" || state === "paused" || state === "ended") return state;
	return view ? (offer ? "choose" : view.asks) : "start";
}

function status() {
	if (connection.state !== "connecting") {
		if (view?.stopping) return TROUBLES.restart;
		return view?.rival_away && stage() !== "rival" ? `${view.names?.[1]} is away.` : "";
	}
	if (!navigator.onLine) return "You are offline. Your game will come back.";
	return view || connection.trouble ? TROUBLES[connection.trouble] : "Connecting…";
}

function draw() {
	if (view?.sizes) [slider.min, slider.max] = view.sizes.map(String);
	drawTable(view, slider.valueAsNumber);
	drawControls(view, stage(), (connection.ready || stage() === "paused") && !modal.resting);
	const goal = view?.game?.goal ?? page.menu.variants.find((it) => it.name === view?.next.variant)?.goal;
	fill("goal", (view?.mode === "practice" ? "Practice. " : "") + (goal ?? ""));
	fill("status", status(), () => transcript.marked(status(), view).filter(Boolean));
	fill("note", notes, () => transcript.marked(notes.join(" "), view).filter(Boolean));
	fill("continue", offer, () => [make("span", {}, "Continue as ", transcript.verbatim(offer?.name ?? ""))]);
}

/** @param {Message} message @param {boolean} asked Whether it answers a line. */
function heard(message, asked) {
	const { text, reply, ended } = message;
	const before = view;
	view = message.view ?? view;
	if (connection.state !== "refused") transcript.tell(text, view);
	if (ended) {
		// The last line is the goodbye, and the one before it says why.
		const why = connection.state === "ended" ? ["Thanks for playing!"] : text.slice(-2, -1);
		notes = connection.state === "connecting" || connection.state === "asleep" ? [] : why;
		if (connection.state === "paused") modal.close();
	} else if (!message.view) {
		if (view?.name) notes = text;
	} else if (view) {
		if (view.name) offer = undefined;
		if (!asked && (before || view.name)) notes = [];
		if (before?.name && before.mode !== view.mode) changedMode(before);
		const picked = Object.entries(view.next).filter(([word, pick]) => Object(before?.next)[word] !== pick);
		// A pick's reply goes on to the rules, which are not for the game on the table.
		const said = picked.length || modal.name === "picker" ? text.slice(0, 1) : text;
		if ((asked || reply) && !present(page, reply, text) && reply) notes = [...notes, ...said];
		// Picks that are made before a name must outlive this socket.
		if (asked && !view.name) for (const [word, pick] of picked) wish(word, pick);
		if (view.name || !asked) for (const line of wishedCommands(view)) connection.send(line);
	}
	draw();
	// On a small screen, the button that was tapped may be far below its effect.
	if (asked && !modal.name && document.activeElement !== field) scrollTo(0, 0);
	if (asked && reply && notes.length) byId("note").scrollIntoView({ block: "nearest" });
	const moved = before?.asks === "name" ? view?.name : view?.asks === "pile" || !before;
	if (!modal.name) refocus(stage(), Boolean(moved) && !field.value);
}

/** Another game is on the table, so no tap or dialog that was meant for the last may reach it. @param {View} before */
function changedMode({ mode }) {
	if (view?.mode === "ordinary" && mode !== "practice") {
		notes = [`The ${mode} is over. This is your own game again.`];
	}
	modal.close();
	modal.rest();
}

/** @param {boolean} gone */
function fresh(gone) {
	if (gone) memory.forget(page.visit ?? [memory.last()].find((it) => it?.code === memory.code));
	notes = gone ? ["Your earlier game is no longer on the server, so this is a fresh start."] : [];
	view = undefined;
	transcript.clear();
}

/** @param {string} line */
function sent(line) {
	transcript.echo(line, view);
	draw();
}

/** @param {HTMLElement} target */
function press(target) {
	const { answer, command, open, step } = target.dataset;
	if (step) slider.stepUp(Number(step));
	else if (open) dialogs[open](page);
	else if (connection.ready && !modal.resting) {
		if (command) page.say(command);
		else if (answer && stage() === view?.asks && stage() !== "rival") page.say(answer);
	}
	draw();
}

/** No key answers at once: typing goes to the field, and Enter sends it. @param {KeyboardEvent} event */
function onKey(event) {
	const { key, target } = event;
	// Safari ends a composition before this event, and only the old code tells.
	if (key === "Enter" && (event.repeat || event.isComposing || event.keyCode === 229)) {
		return event.preventDefault();
	}
	// AltGr arrives as Control with Alt.
	if (modal.name || event.metaKey || (event.ctrlKey && !event.altKey)) return;
	if (key === "Enter" && target === slider) press(byId("put"));
	else if (/^(\S|Dead|Process)$/u.test(key)) field.focus();
}

/** @param {string} code */
function resume(code) {
	memory.use(code);
	[offer, notes] = [undefined, []];
	connection.startAfresh();
	modal.rest();
}

addEventListener("keydown", onKey);
addEventListener("click", ({ target }) => {
	const pressed = target instanceof Element && target.closest("button, [data-answer]");
	if (pressed instanceof HTMLElement) press(pressed);
});
byId("typing").onsubmit = (event) => {
	event.preventDefault();
	if (field.value && page.say(field.value)) field.value = "";
};
byId("continue").onclick = () => {
	view = undefined;
	resume(offer?.code ?? "");
};
byId("again").onclick = () => resume(memory.code);
byId("copy").onclick = () => {
	// The newer way needs HTTPS, which a classroom's server may not have.
	/** @type {HTMLInputElement} */ (byId("link")).select();
	notes = [document.execCommand("copy") ? "Copied. Send it to your friend." : "Copy the link above."];
};
slider.oninput = modal.changed = draw;
addEventListener("offline", () => (connection.state === "open" ? connection.lose() : draw()));
addEventListener("online", () => connection.hurry());
addEventListener("visibilitychange", () => {
	const waiting = connection.state === "open" && (view?.asks === "rival" || view?.asks === "friend");
	if (document.hidden) hiddenAt = Date.now();
	else if (waiting && Date.now() - hiddenAt > ASLEEP_MS) connection.open();
	else connection.hurry();
});

connection.open();
started();
