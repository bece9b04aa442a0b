// The menu, and the small dialogs that ask for one thing or for a confirmation.

import { answer, carryOn, hasCompany, say, showBestTen, startAsNewPlayer } from "./actions.js";
import { wished, withdraw } from "./address.js";
import { connection } from "./connection.js";
import { byId, make } from "./dom.js";
import { memory } from "./memory.js";
import { button, closeDialog, MAIN, openDialog, SENDS } from "./modal.js";
import { duelEnd, state } from "./state.js";
import { capital, largeCode, marked, pairing, paragraph, picksDiffer, sentencesOf } from "./words.js";

/** @import {Reply, TextRequest} from "./page" */

export const PICKER = "Your next game";

/** @param {string} command */
const can = (command) => Boolean(state.view?.can.includes(command));

export function openMenu() {
	const hasName = Boolean(state.view?.name);
	/** @type {(id: string, label: string, action: () => void, more?: {}) => HTMLElement} */
	const item = (id, label, action, more = SENDS) => button(label, action, { id: `menu-${id}`, ...more });
	const items = [
		item("rules", "Rules", () => say({ text: "/rules" })),
		item("top", "Best ten", showBestTen),
		can("resign") && !duelEnd() ? item("resign", "Resign", askToResign) : "",
		can("join") || !hasName ? item("join", "Enter a friend's code", askForInvitation) : "",
		can("name") && hasName ? item("name", "Change my name", askForName) : "",
		item("class", "My class", askForClass),
		hasName ? item("code", "Show my code", showCode, {}) : "",
		item("resume", "I have a code from another device", askForVisitCode),
		memory.visit ? item("newPlayer", "New player", askForNewPlayer, {}) : "",
	];
	openDialog({ title: "Menu", body: [make("div", { class: "choices" }, ...items)] });
}

/** @param {TextRequest} request */
function askForText({ command, title, label, value = "", warning, send = say, cleared }) {
	const asTyped = { autocomplete: "off", autocorrect: "off", spellcheck: "false", translate: "no" };
	const attributes = { id: "entry", dir: "auto", maxlength: "200", value, ...asTyped };
	const input = /** @type {HTMLInputElement} */ (make("input", attributes));
	const error = make("p", { id: "error", role: "alert" });
	const form = make("form", {}, make("label", {}, label, input), error);

	/** @param {Reply | undefined} refusal */
	function answered(refusal) {
		if (!form.isConnected) return;
		if (!refusal) return closeDialog();
		error.replaceChildren(...marked(sentencesOf(refusal).join(" "), state.view));
		input.focus();
		input.select();
	}
	function submit() {
		const text = input.value.trim();
		if (!connection.isReady) return;
		if (text) send({ text: `/${command} ${text}`, answered });
		else if (cleared) cleared();
		else error.replaceChildren("There is nothing in the box yet.");
	}
	form.onsubmit = (event) => {
		event.preventDefault();
		submit();
	};
	openDialog({ title, body: [form, warning ?? ""], buttons: [button("OK", submit, { ...MAIN, ...SENDS })] });
	input.focus();
	input.select();
}

function askForName() {
	askForText({ command: "name", title: "Change my name", label: "Your name", value: state.view?.name ?? "" });
}

export function askForClass() {
	// The server has no command that takes a wish back, but a new socket starts without it.
	const joinNoClass = () => {
		withdraw("class");
		closeDialog();
		carryOn();
	};
	askForText({
		command: "class",
		title: "My class",
		label: "The tag on your class's board",
		value: state.view?.class ?? wished("class"),
		cleared: wished("class") ? joinNoClass : undefined,
	});
}

export function askForInvitation() {
	askForText({ command: "join", title: "Join a friend", label: "The code on your friend's screen" });
}

function askForVisitCode() {
	askForText({
		command: "resume",
		title: "Carry on here",
		label: "The code from Menu on your other device",
		warning: state.view?.name ? forgettingWarning() : undefined,
		send: (line) => connection.restart(line),
	});
}

export function showCode() {
	const advice = "To carry on elsewhere, open Menu there and enter this code. Keep it to yourself.";
	openDialog({ title: "My code", body: [paragraph(advice), largeCode(state.view?.code ?? "")] });
}

function forgettingWarning() {
	const { name = "", code = "" } = memory.visit ?? {};
	const warning = `This browser will forget ${name}, with the game and the score. To come back later, write down this code first:`;
	return make("p", {}, ...marked(warning, state.view), largeCode(code));
}

export function askForNewPlayer() {
	const { view } = state;
	const cost = view?.names ? `This ends your duel with ${view.names[1]}.` : "This withdraws your invitation.";
	openDialog({
		title: "Start as a new player?",
		body: [hasCompany() ? paragraph(cost, view) : "", forgettingWarning()],
		buttons: [button("New player", startAsNewPlayer, MAIN)],
	});
}

/** @param {string} label @param {() => void} action @param {Record<string, string>} [look] */
export function closingButton(label, action, look = MAIN) {
	const act = () => {
		action();
		closeDialog();
	};
	return button(label, act, { ...look, ...SENDS });
}

export function askToResign() {
	const counts = state.view?.mode === "ordinary";
	openDialog({
		title: "Give up this game?",
		body: [paragraph(counts ? "It counts as a loss, and ends your streak." : "Your rival wins it.")],
		buttons: [closingButton("Resign", () => answer("/resign"))],
		applies: () => can("resign"),
	});
}

export function askToLeaveDuel() {
	openDialog({
		title: "Leave the duel?",
		body: [paragraph("It ends for both of you.")],
		buttons: [closingButton("Leave", () => say({ text: "/back" }))],
	});
}

/** The address holds a new invitation, but the visit is still in a duel. */
export function askToSwitchDuels() {
	const { view } = state;
	const question = `You are still in a duel with ${view?.names?.[1]}. End it for both of you, and join the new one?`;
	const leaveAndJoin = () => say({ text: "/back" }) && say({ text: `/join ${wished("join")}` });
	openDialog({
		title: "Leave your duel?",
		body: [paragraph(question, view)],
		buttons: [closingButton("Leave and join", leaveAndJoin)],
		closeLabel: "Stay",
		closed: () => withdraw("join"),
	});
}

export function openPicker() {
	const { view } = state;
	if (!view) return;
	/** @param {"variant" | "opponent"} word @param {string} name @param {string} about */
	const option = (word, name, about) => {
		const label = make("span", {}, capital(name), make("small", {}, about));
		const attributes = { id: name, "aria-pressed": String(view.next[word] === name), ...SENDS };
		return button(label, () => say({ text: `/${word} ${name}` }), attributes);
	};
	const { variants, opponents } = connection.menu;
	const body = [
		...variants.map(({ name, goal }) => option("variant", name, goal)),
		make("h3", {}, "Opponent"),
		...opponents.map(({ name, about }) => option("opponent", name, `${capital(about)}.`)),
	];
	const mustWait = picksDiffer(view) && can("resign");
	const notice = paragraph(`${pairing(view.next)} starts after this game. Resigning counts as a loss.`);
	const startNow = () => answer("/resign") && say({ text: "y" });
	const buttons = mustWait ? [notice, closingButton("Resign and start now", startNow, { id: "now" })] : [];
	openDialog({ title: PICKER, body, buttons, closeLabel: "Done" });
	byId("close").className = "main";
}
