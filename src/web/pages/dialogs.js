// What each dialog holds. They only send lines that a player could have typed.

import { capital, pairing, picksDiffer } from "./controls.js";
import { byId, make } from "./dom.js";
import { wish, wished } from "./memory.js";
import { button, modal } from "./modal.js";
import { times } from "./table.js";
import { marked, paragraphs, verbatim } from "./transcript.js";

/**
 * @import {Menu, Reply, Table, View} from "./protocol"
 * @typedef {object} Page
 * @property {View | undefined} view
 * @property {Menu} menu
 * @property {Record<string, string> | undefined} visit The one that New player would leave.
 * @property {(...lines: string[]) => boolean} say Tells whether the lines were taken.
 * @property {() => void} startAfresh
 */

/** @type {Record<string, string>} The replies that are too long for a note. */
const TITLES = { rules: "Rules", review: "Review", top: "Best ten", recent: "Best runs", help: "Help" };
const MAIN = { id: "confirm", class: "main" };

/** @param {Page} page @param {string[]} lines */
const sending =
	(page, ...lines) =>
	() =>
		page.say(...lines) && modal.close();

/** @param {string} text */
const small = (text) => make("small", {}, text);

/** @param {string} id @param {string} label @param {(string | number)[]} values @param {unknown} chosen */
function choice(id, label, values, chosen) {
	const options = values.map((it) =>
		make("option", { value: `${it}`, ...(it === chosen && { selected: "" }) }, capital(`${it || "none"}`)),
	);
	return make("label", {}, label, make("select", { id }, ...options));
}

/** @param {string} id */
const chosen = (id) => /** @type {HTMLInputElement | null} */ (document.getElementById(id))?.value ?? "";

/** @param {{name: string}[]} items */
const namesOf = (items) => items.map(({ name }) => name);

/** @param {number[]} limits */
const range = ([least, most]) => times(most - least + 1, (at) => least + at);

/** Chooses a position, within the limits that the server gave. @param {Page} page @param {boolean} duel */
function setUp(page, duel, name = page.view?.game?.variant ?? page.view?.next.variant) {
	const variant = page.menu.variants.find((it) => it.name === name) ?? page.menu.variants[0];
	const [fewest, most] = variant.piles;
	const game = page.view?.mode !== "ordinary" && page.view?.game;
	const start = game && game.variant === name ? game.start : variant.example;
	const piles = times(most, (at) => {
		const sizes = [...(at < fewest ? [] : [""]), ...range(variant.stones)];
		return choice(`pile${at}`, most > 1 ? `Stones in ${"ABCD"[at]}` : "Stones", sizes, start[at]);
	});
	const form = make(
		"div",
		{ class: "choices" },
		choice("variant", "Game", namesOf(page.menu.variants), name),
		choice("starter", "Who starts", ["me", duel ? "my friend" : "nimatron"], "me"),
		...piles,
		variant.take ? choice("limit", "Take at most", range(variant.take), variant.usual_take) : "",
	);
	const begin = () => {
		const limit = variant.take ? `take ${chosen("limit")}` : "";
		const order = chosen("starter") === "me" ? "first" : "second";
		const words = [variant.name, ...times(most, (at) => chosen(`pile${at}`)), limit, order];
		sending(page, `${duel ? "/invite" : "/practice"} ${words.filter(Boolean).join(" ")}`)();
	};
	const about = duel ? "Your code stays the same." : "It counts for nothing, so hints and undo are free.";
	const body = [make("p", {}, about), form];
	modal.open(
		"setup",
		duel ? "Set a position" : "Practice",
		body,
		button(duel ? "Set" : "Start", begin, MAIN),
	);
	byId("variant").onchange = () => setUp(page, duel, chosen("variant"));
}

/** Asks for a command's argument, and stays open if that is refused. @param {Page} page @param {string} word @param {string} title @param {string} label */
function entry(page, word, title, label, value = "") {
	const plain = { autocomplete: "off", autocorrect: "off", spellcheck: "false", translate: "no" };
	const input = make("input", { id: "entry", dir: "auto", maxlength: "200", value, ...plain });
	const form = make("form", {}, make("label", {}, label, input), make("p", { id: "error", role: "alert" }));
	const submit = () => {
		const text = chosen("entry").trim();
		if (!page.view?.name && word !== "resume") wish(word, text);
		else if (text) return page.say(`/${word} ${text}`);
		modal.close();
	};
	form.onsubmit = (event) => {
		event.preventDefault();
		submit();
	};
	modal.open("entry", title, [form], button("OK", submit, MAIN));
	input.focus();
}

/** @param {string} code */
const codeAdvice = (code) => [
	make("p", {}, "To carry on elsewhere, open Menu there and enter this code. Keep it to yourself."),
	make("b", { class: "code" }, verbatim(code)),
];

/** @type {Record<string, (page: Page) => void>} By the names in `data-open`. */
export const dialogs = {
	menu(page) {
		const { name, can = [] } = page.view ?? {};
		const items = [
			["name", "Change my name", name && can.includes("name")],
			["class", "My class", true],
			["join", "Enter a friend's code", !name || can.includes("join")],
			["code", "Show my code", name],
			["resume", "I have a code from another device", !name],
			["newPlayer", "New player", page.visit],
		].filter(([, , applies]) => applies);
		const buttons = items.map(([open, label]) => make("button", { "data-open": `${open}` }, `${label}`));
		modal.open("menu", "Menu", buttons);
	},
	name: (page) => entry(page, "name", "Change my name", "Your name", page.view?.name ?? ""),
	class: (page) =>
		entry(page, "class", "My class", "The tag on your class's board", page.view?.class ?? wished("class")),
	join: (page) => entry(page, "join", "Join a friend", "The code on your friend's screen"),
	resume: (page) => entry(page, "resume", "Carry on here", "The code from Menu on your other device"),
	code: (page) => modal.open("code", "My code", codeAdvice(page.view?.code ?? "")),
	practice: (page) => setUp(page, false),
	position: (page) => setUp(page, true),

	newPlayer(page) {
		const body = make("p", {}, "This browser will forget ", verbatim(page.visit?.name ?? "this player"));
		body.append(", with the game and the score. To come back later, write down this code first:");
		const code = make("b", { class: "code" }, verbatim(page.visit?.code ?? ""));
		modal.open("ask", "Start as a new player?", [body, code], button("New player", page.startAfresh, MAIN));
	},
	resign(page) {
		const cost =
			page.view?.mode === "ordinary" ? "It counts as a loss, and ends your streak." : "Your rival wins it.";
		const yes = button("Resign", sending(page, "/resign"), MAIN);
		modal.open("ask", "Give up this game?", [make("p", {}, cost)], yes);
	},
	leave(page) {
		const yes = button("Leave", sending(page, "/back"), MAIN);
		modal.open("ask", "Leave the duel?", [make("p", {}, "It ends for both of you.")], yes);
	},

	picker(page) {
		const { view, menu } = page;
		if (!view) return;
		/** @param {"variant" | "opponent"} word @param {string} name @param {string} about */
		const option = (word, name, about) => {
			const state = { id: name, "aria-pressed": String(view.next[word] === name) };
			return button(make("span", {}, capital(name), small(about)), () => page.say(`/${word} ${name}`), state);
		};
		const body = [
			...menu.variants.map((it) => option("variant", it.name, it.goal)),
			make("h3", {}, "Opponent"),
			...menu.opponents.map((it) => option("opponent", it.name, `${capital(it.about)}.`)),
		];
		const waits = picksDiffer(view) && view.can.includes("resign");
		const notice = make("p", {}, `${pairing(view.next)} starts after this game. Resigning counts as a loss.`);
		const now = button("Resign and start now", sending(page, "/resign", "y"), { id: "now" });
		modal.open("picker", "Your next game", body, ...(waits ? [notice, now] : []));
		Object.assign(byId("close"), { textContent: "Done", className: "main" });
	},
};

/** @param {Table} table */
function grid({ columns, rows, names, own }) {
	// A name is read first, so it goes beside the rank.
	const order = times(columns.length, (at) => at).filter((at) => at !== names);
	if (names !== null) order.splice(1, 0, names);
	const head = make("tr", {}, ...order.map((at) => make("th", {}, columns[at])));
	const body = rows.map((row, index) => {
		const cells = order.map((at) => make("td", {}, at === names ? verbatim(row[at]) : row[at]));
		return make("tr", index === own ? { "aria-current": "true" } : {}, ...cells);
	});
	return make("table", names === null ? {} : { class: "ranks" }, head, ...body);
}

/** Shows a reply in a dialog if it belongs in one, and tells whether it did. @param {Page} page @param {Reply | null} reply @param {string[]} text */
export function present(page, reply, text) {
	const refused = reply?.to === "invalid" || reply?.to === "busy";
	if (modal.name === "entry" && refused) {
		byId("error").replaceChildren(...marked(text[0], page.view));
		return true;
	}
	if (modal.name === "entry") modal.close();
	if (modal.name === "picker") dialogs.picker(page);
	if (reply?.to === "code") dialogs.code(page);
	if (!reply || !(TITLES[reply.to] || reply.table)) return reply?.to === "code";
	const { to, table, board } = reply;
	const body = paragraphs(text, page.view);
	if (table?.rows.length) body.splice(table.after, 0, grid(table));
	if (board) {
		const variant = choice("variant", "Game", namesOf(page.menu.variants), board.variant);
		const opponent = choice("opponent", "Against", namesOf(page.menu.opponents), board.opponent);
		const boards = make("div", { class: "choices" }, variant, opponent);
		boards.onchange = () => page.say(`/top ${chosen("variant")} ${chosen("opponent")}`);
		body.unshift(boards);
	}
	modal.open("sheet", TITLES[to] ?? (to === "hint" ? "Hint" : "Choices"), body);
	return true;
}
