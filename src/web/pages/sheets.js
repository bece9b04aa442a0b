// The dialog for a reply that is too long for a note: the rules, a review, the best ten and the like.

import { say } from "./actions.js";
import { connection } from "./connection.js";
import { dropDown, make, times, valueIn } from "./dom.js";
import { openDialog, openTitle } from "./modal.js";
import { state } from "./state.js";
import { capital, namesIn, paragraph, verbatim } from "./words.js";

/** @import {Picks, Reply, Table} from "./page" */

export const REVIEW = "Review";

/** @type {Partial<Record<Reply["to"], string>>} */
const TITLES = { rules: "Rules", review: REVIEW, top: "Best ten", recent: "Best runs", help: "Help" };

/** @param {Reply} reply */
export const needsSheet = ({ to, body }) => to in TITLES || body.some((part) => typeof part !== "string");

/** @param {Reply} reply */
export function openSheet({ to, body, board }) {
	const parts = body.map((part) => (typeof part === "string" ? paragraph(part, state.view) : grid(part)));
	if (board) parts.unshift(boardChoices(board));
	const title = TITLES[to] ?? capital(to);
	const wasOpen = openTitle() === title;
	openDialog({ title, body: parts });
	// A reader who is choosing among the boards keeps the drop-downs in view.
	if (!wasOpen) document.querySelector("#dialog [aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** @param {Table} table */
function grid({ columns, rows, names, own }) {
	if (rows.length === 0) return "";
	// A reader looks for the name first, so it goes beside the rank.
	const order = times(columns.length, (column) => column).filter((column) => column !== names);
	if (names !== null) order.splice(1, 0, names);
	const head = make("tr", {}, ...order.map((column) => make("th", {}, columns[column])));
	const lines = rows.map((row, index) => {
		const cells = order.map((column) =>
			make("td", {}, column === names ? verbatim(row[column]) : row[column]),
		);
		return make("tr", index === own ? { "aria-current": "true" } : {}, ...cells);
	});
	return make("table", names === null ? {} : { class: "ranks" }, head, ...lines);
}

/** @param {Picks} board */
function boardChoices(board) {
	const { variants, opponents } = connection.menu;
	const choices = make(
		"div",
		{ class: "choices" },
		dropDown("variant", "Game", namesIn(variants), board.variant),
		dropDown("opponent", "Against", namesIn(opponents), board.opponent),
	);
	for (const select of choices.querySelectorAll("select")) select.toggleAttribute("data-sends", true);
	choices.onchange = () => say({ text: `/top ${valueIn("variant")} ${valueIn("opponent")}` });
	return choices;
}
