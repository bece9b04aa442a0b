// Draws the table: the score, the dice, the stones and what has just been taken.

import { byId, fill, make } from "./dom.js";

/**
 * @import {Game} from "./game.js"
 * @import {Side, Take} from "./lines.js"
 */

/** The pips of each face, on a grid of nine. */
const FACES = ["4", "26", "246", "0268", "02468", "023568"];
const LETTERS = "ABCD";

/** @template T @param {number} count @param {(index: number) => T} item */
export const times = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** @param {number} count */
export const stones = (count) => `${count} ${count === 1 ? "stone" : "stones"}`;

/** @param {Side} side */
const who = (side) => (side === "you" ? "You" : "Nimatron");

/** @param {Game} game @param {number} chosen The size that the pile's picker is at. */
export function drawTable(game, chosen) {
	const { prompt, piles, places, takes, dice, winner } = game;
	fill("name", game.name || "You");
	fill("wins", game.score[0]);
	fill("losses", game.score[1]);
	fill("dice", dice, () => Object.entries(dice).map(([side, faces]) => roll(side, faces)));
	fill("news", [takes, dice, game.starter], () => news(game));
	fill("piles", [prompt?.kind, piles, takes, chosen], () => {
		if (prompt?.kind === "pile") return [heap(chosen, prompt.range[1], [])];
		if (piles.length === 1) return [heap(piles[0], places[0], takes)];
		const rows = piles.map((count, index) => row(LETTERS[index], count, places[index], takes));
		return prompt?.kind === "moveOrBoth" ? [...rows, both(piles, places)] : rows;
	});
	byId("piles").dataset.count = String(piles.length);
	const result = winner ? (winner === "you" ? "You win!" : "Nimatron wins") : "Game over";
	fill("result", winner || prompt?.kind === "replay" ? result : "");
	byId("result").className = winner ?? "";
}

/** @param {string} side @param {number[]} faces */
function roll(side, faces) {
	const dice = faces.map((face) => {
		const pips = times(9, (at) => make("i", FACES[face - 1].includes(`${at}`) ? { class: "pip" } : {}));
		return make("span", { class: "die" }, ...pips);
	});
	const label = `${who(side === "you" ? side : "nimatron")} rolled ${faces.join(" and ")}`;
	return make("div", { class: side, role: "img", "aria-label": label }, ...dice);
}

/** @param {Game} game */
function news({ takes, dice, starter }) {
	/** @param {Side} side @param {string} deed */
	const item = (side, deed) => make("span", { class: side }, `${who(side)} ${deed}`);
	const first = dice.you && starter ? [item(starter, "won the roll")] : [];
	const took = takes.map((it) => item(it.side, `took ${it.count}${it.from && ` from ${it.from}`}`));
	return [...first, ...took];
}

/**
 * The places after the stones that are left: outlines of those just taken, then nothing.
 * @param {number} count
 * @param {Take[]} takes
 */
function traces(count, takes) {
	const sides = [...takes].reverse().flatMap((take) => times(take.count, () => take.side));
	return times(count, (at) => make("i", { class: sides[at] ? `taken ${sides[at]}` : "" }));
}

/** @param {number} count @param {number} places @param {Take[]} takes */
function heap(count, places, takes) {
	const left = times(count, () => make("i", { class: "stone" }));
	const grid = { class: `stones ${places > 15 ? "tens" : "fives"}`, "aria-hidden": "true" };
	const caption = make("p", { class: "count" }, stones(count));
	return make(
		"div",
		{ class: "heap" },
		make("div", grid, ...left, ...traces(places - count, takes)),
		caption,
	);
}

/**
 * A stone takes itself and all after it, and shows how many that is.
 * @param {string} letter @param {number} count @param {number} places @param {Take[]} takes
 */
function row(letter, count, places, takes) {
	const left = times(count, (at) => take("stone", letter, letter, count - at));
	const own = takes.filter(({ from }) => from === letter || from === "both");
	return labelled(letter, `${letter}: ${stones(count)}`, [...left, ...traces(places - count, own)]);
}

/** @param {number[]} piles @param {number[]} places */
function both(piles, places) {
	const most = Math.min(...piles);
	const choices = times(most, (at) => take("pair", "AB", "both", most - at));
	return labelled("Both", "Both piles", [...choices, ...traces(Math.min(...places) - most, [])]);
}

/** @param {string} look @param {string} typed @param {string} said @param {number} count */
function take(look, typed, said, count) {
	const label = `Take ${count} from ${said}`;
	return make("button", { class: look, "data-answer": typed + count, "aria-label": label }, `${count}`);
}

/** @param {string} mark @param {string} label @param {HTMLElement[]} places */
function labelled(mark, label, places) {
	const group = { class: "row", role: "group", "aria-label": label };
	return make("div", group, make("b", {}, mark), make("div", { class: "stones" }, ...places));
}
