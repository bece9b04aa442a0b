// The menu, and the small dialogs that ask for one thing or for a confirmation.

import { answer, reconnect, say, showBestTen, startAsNewPlayer } from "./actions.js";
import { wished, withdraw, withdrawSideGame } from "./address.js";
import { connection } from "./connection.js";
import { make } from "./dom.js";
import { keepsFriendWaiting, memory, withdrawInherited } from "./memory.js";
import { button, closeDialog, MAIN, openDialog, SENDS } from "./modal.js";
import { ownAdvice } from "./refusals.js";
import { can, duelEndOnTable, state } from "./state.js";
import { largeCode, marked, paragraph, sentencesOf } from "./words.js";

/** @import {Line, Reply, TextRequest, View} from "./page" */

export function openMenu() {
	const hasName = Boolean(state.view?.name);
	/** @type {(id: string, label: string, action: () => void, more?: {}) => HTMLElement} */
	const item = (id, label, action, more = SENDS) => button(label, action, { id: `menu-${id}`, ...more });
	const items = [
		item("rules", "Rules", () => say({ text: "/rules" })),
		hasName ? item("review", "Review the last game", () => say({ text: "/review" })) : "",
		item("top", "Best ten", showBestTen),
		can("resign") && !duelEndOnTable() ? item("resign", "Resign", askToResign) : "",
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
function askForText({ command, title, label, value = "", warning, otherChoice, send = say, cleared }) {
	const asTyped = { autocomplete: "off", autocorrect: "off", spellcheck: "false", translate: "no" };
	const attributes = { id: "entry", dir: "auto", maxlength: "200", value, ...asTyped };
	const input = /** @type {HTMLInputElement} */ (make("input", attributes));
	const error = make("p", { id: "error", role: "alert" });
	const form = make("form", {}, make("label", {}, label, input), error);

	/** @param {Reply | undefined} refusal */
	function answered(refusal) {
		if (!form.isConnected) return;
		if (!refusal) return closeDialog();
		const words = [...sentencesOf(refusal), ownAdvice(refusal, state.view) ?? ""].join(" ");
		error.replaceChildren(...marked(words, state.view));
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
	const ok = button("OK", submit, { ...MAIN, ...SENDS });
	openDialog({ title, body: [form, warning ?? ""], buttons: otherChoice ? [otherChoice, ok] : [ok] });
	input.focus();
	input.select();
}

function askForName() {
	const { view } = state;
	const request = { command: "name", title: "Change my name", label: "Your name", value: view?.name ?? "" };
	if (!view?.class) return askForText(request);
	// The next student at an open tab must not take over the last student's marks.
	const warning = `This renames ${view.name}'s marks in class ${view.class}. If those are not yours, start as a new player.`;
	const otherChoice = button("New player", askForNewPlayer, { id: "somebody-else" });
	askForText({ ...request, warning: paragraph(warning, view), otherChoice });
}

export function askForClass() {
	// The server has no command that takes a wish back, but a new socket starts without it.
	const joinNoClass = () => {
		withdraw("class");
		withdrawInherited(["variant", "opponent"]);
		closeDialog();
		reconnect();
	};
	askForText({
		command: "class",
		title: "My class",
		label: "The tag on your class's board",
		value: state.view?.class ?? (wished("class") || memory.offer?.class),
		warning: memory.visit?.class ? paragraph(connection.menu.changing_class) : undefined,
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
	const forgetting = make("p", {}, ...marked(warning, state.view), largeCode(code));
	return keepsFriendWaiting(memory.latest) ? make("div", {}, costToFriend(), forgetting) : forgetting;
}

function costToFriend() {
	const { view } = state;
	if (connection.state !== "open" || !view?.name) {
		return paragraph("If a friend is still waiting for you here, this ends your duel or your invitation.");
	}
	const cost = view.names ? `This ends your duel with ${view.names[1]}.` : "This withdraws your invitation.";
	return paragraph(cost, view);
}

export function askForNewPlayer() {
	openDialog({
		title: "Start as a new player?",
		body: [forgettingWarning()],
		buttons: [button("New player", startAsNewPlayer, MAIN)],
	});
}

/** @param {Node | string} label @param {() => void} action @param {Record<string, string>} [look] */
export function closingButton(label, action, look = MAIN) {
	const act = () => {
		action();
		closeDialog();
	};
	return button(label, act, { ...look, ...SENDS });
}

function askToResign() {
	const { view } = state;
	const counts = view?.mode === "own_game";
	openDialog({
		title: "Give up this game?",
		body: [
			paragraph(counts ? "It counts as a loss, and ends your streak." : `${view?.names?.[1]} wins it.`, view),
		],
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

export function askToWithdraw() {
	openDialog({
		title: "Withdraw your invitation?",
		body: [paragraph("Its link and its code stop working, even if you have sent them.")],
		buttons: [closingButton("Withdraw", () => say({ text: "/back" }))],
		closeLabel: "Keep waiting",
	});
}

/** @param {Line} line A `/practice` or a `/join` that the server has refused, because of a duel or an invitation. */
export function askToLeaveFor(line) {
	const { view } = state;
	const verb = /^\s*\/?practi/i.test(line.text) ? "practise" : "join";
	const purpose = verb === "join" ? "join the new one" : verb;
	const isDuel = view?.mode === "duel";
	const question = isDuel
		? `You are still in a duel with ${view.names?.[1]}. End it for both of you, and ${purpose}?`
		: `Your invitation is still open. Withdraw it, and ${purpose}?`;
	const agree = () => say({ text: line.text, wish: line.wish, mayLeave: true });
	openDialog({
		title: isDuel ? "Leave your duel?" : "Withdraw your invitation?",
		body: [paragraph(question, view)],
		buttons: [closingButton(`${isDuel ? "Leave" : "Withdraw"} and ${verb}`, agree)],
		closeLabel: isDuel ? "Stay" : "Keep waiting",
		declined: withdrawSideGame,
		// If the rival leaves or the friend joins meanwhile, the player still wants what they asked for.
		applies: () => state.view?.mode === view?.mode,
		outdated: () => say({ text: line.text, wish: line.wish }),
	});
}

/**
 * The host can change the game while their friend is typing a name under the old rules.
 * @param {string} shown What the first screen said of the game. @param {View} view Of the duel that has begun.
 */
export function tellOfChangedGame(shown, view) {
	openDialog({
		title: "The game has changed",
		body: [
			paragraph(`${view.names?.[1]} changed it after you opened the link.`, view),
			make("p", {}, make("b", {}, view.duel?.about ?? "")),
			make("small", {}, `Before: ${shown}`),
		],
		closeLabel: "Play",
	});
}
