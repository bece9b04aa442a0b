// Draws the piles, and sizes the stones to the room that they have.
// A stone that is taken leaves its outline and then a gap, so the others keep their places.
// Where the stones would be too small to tell apart, each pile is drawn as its number instead.

import { byId, fill, make, times } from "./dom.js";
import { redraw, state } from "./state.js";
import { stones } from "./words.js";

/** @import {Game, Source} from "./page" */

const LETTERS = "ABCD";
/** A finger cannot be sure of hitting a stone that is smaller than this. */
const SURE_TAP_PX = 32;
/** Under this `--size`, the numbers on neighbouring stones run together. In rows they have two digits. */
const LEGIBLE_PX = { heap: 20, rows: 24 };
/** A stone's height, and that of a line of stones, as parts of `--size`. The style sheet agrees. */
const STONE_HEIGHT = 0.82;
const LINE_HEIGHT = 0.92;
/** The gaps between groups of five widen a single pile by this much. */
const WITH_GAPS = 1.06;

const piles = byId("piles");
/** The width that each stone has, with its margins. The style sheet knows it as `--size`. */
let sizePx = 0;
let isLegible = true;

export const stonesAreSmall = () => sizePx * STONE_HEIGHT < SURE_TAP_PX;
export const pilesAreNumbers = () => !isLegible;

/** @param {Source} source @param {number} count */
export const takeLabel = ({ from }, count) => `Take ${count}${from ? ` from ${from}` : ""}`;

/** @param {Game | null | undefined} game @param {Source[]} sources What can be taken, and from where. */
export function drawPiles(game, sources) {
	if (!game?.piles.length) return fill("piles", null, () => []);
	fit(game.takes_from_both ? [...game.start, pairsAtStart(game)] : game.start);
	fill("piles", [game, sources, pilesAreNumbers()], () => {
		if (game.piles.length === 1) return heap(places(game, 0, sources), game.piles[0]);
		return pilesAreNumbers() ? numbers(game, sources) : rows(game, sources);
	});
	markChosen();
}

/** @param {number} count @param {number} most */
export function drawNewPile(count, most) {
	fit([most]);
	const places = times(most, (index) => make("i", index < count ? { class: "stone" } : {}));
	fill("piles", [count, pilesAreNumbers()], () => heap(places, count));
}

/** @param {Game} game */
const pairsAtStart = (game) => Math.min(...game.start);

/** @param {number} pile @param {Source[]} sources */
const sourceOf = (pile, sources) => sources.find((it) => it.piles.length === 1 && it.piles[0] === pile);

/** @param {Source[]} sources */
const sourceOfBoth = (sources) => sources.find((it) => it.piles.length > 1);

/** @param {Game} game @param {number} pile @param {Source[]} sources */
function places(game, pile, sources) {
	const source = sourceOf(pile, sources);
	const takes = game.takes.filter(({ from }) => !from || from === "both" || from === LETTERS[pile]);
	const takers = takes.reverse().flatMap((take) => times(take.stones, () => take.by));
	const left = game.piles[pile];
	return times(game.start[pile], (index) => {
		if (index >= left) {
			const taker = takers[index - left];
			return make("i", taker ? { class: `taken ${taker}` } : {});
		}
		if (!source) return make("i", { class: "stone" });
		const count = left - index;
		if (count <= source.most) return stoneButton("stone", source, count);
		// This stone is too far from the end to take the rest with it, so it stands for itself alone.
		return make("i", { class: "stone", ...takeAttributes(source, 1) });
	});
}

/** @param {Source} source @param {number} count */
const takeAttributes = ({ typed }, count) => ({
	"data-answer": `${typed}${count}`,
	"data-source": typed,
	"data-count": `${count}`,
});

/**
 * A stone takes itself and all after it, and shows how many that is.
 * @param {string} look @param {Source} source @param {number} count
 */
function stoneButton(look, source, count) {
	const attributes = {
		class: look,
		"aria-label": takeLabel(source, count),
		...takeAttributes(source, count),
	};
	return make("button", attributes, `${count}`);
}

/** @param {HTMLElement[]} places @param {number} count */
function heap(places, count) {
	const number = make("p", { id: "count" }, stones(count));
	return pilesAreNumbers() ? [number] : [make("div", { class: "stones fives" }, ...places), number];
}

/** @param {string} look @param {string} mark @param {string} label @param {HTMLElement[]} places */
function row(look, mark, label, places) {
	const attributes = { class: look, role: "group", "aria-label": label };
	return make("div", attributes, make("b", {}, mark), make("div", { class: "stones" }, ...places));
}

/** @param {Game} game @param {Source[]} sources */
function rows(game, sources) {
	const drawn = game.piles.map((count, pile) =>
		row("row", LETTERS[pile], `${LETTERS[pile]}: ${stones(count)}`, places(game, pile, sources)),
	);
	if (!game.takes_from_both) return drawn;
	// This row stays when nothing can be taken from both piles, or the other rows would move.
	const both = sourceOfBoth(sources);
	const pairs = times(pairsAtStart(game), (index) =>
		both && index < both.most ? stoneButton("pair", both, both.most - index) : make("i", {}),
	);
	return [...drawn, row("row both", "Both", "Both piles", pairs)];
}

/** A button for each pile, which chooses where to take from. @param {Game} game @param {Source[]} sources */
function numbers(game, sources) {
	/** @param {string} mark @param {string} number @param {Source} [source] */
	const pileButton = (mark, number, source) => {
		const attributes = source ? { class: "pile", ...takeAttributes(source, 1) } : { class: "pile idle" };
		return make("button", attributes, make("small", {}, mark), number);
	};
	const buttons = game.piles.map((count, pile) =>
		pileButton(LETTERS[pile], ` ${count}`, sourceOf(pile, sources)),
	);
	if (game.takes_from_both) buttons.push(pileButton("Both", "", sourceOfBoth(sources)));
	return [make("div", { class: "numbers" }, ...buttons)];
}

function markChosen() {
	const { source, count = 0 } = state.chosen ?? {};
	for (const button of piles.querySelectorAll(".pile")) {
		const isChosen = button.getAttribute("data-source") === source?.typed;
		button.setAttribute("aria-pressed", String(isChosen));
	}
	const lines = [...piles.querySelectorAll(".stones")];
	const isFromBoth = source?.piles.length === 2;
	for (const [pile, line] of lines.entries()) {
		const isAffected = source?.piles.includes(pile) || isFromBoth;
		const members = [...line.querySelectorAll(".stone, .pair")].reverse();
		for (const [index, stone] of members.entries())
			stone.classList.toggle("chosen", isAffected && index < count);
	}
}

/**
 * Makes the stones nearly as large as they can be, in as few lines as that allows.
 * @param {number[]} counts How many places each row has.
 */
function fit(counts) {
	const rem = Number.parseFloat(getComputedStyle(piles).fontSize);
	const hasRows = counts.length > 1;
	// Rows need room for their letters and the rules between them, and a single pile for its count.
	const width = hasRows ? piles.clientWidth - 1.5 * rem : piles.clientWidth / WITH_GAPS;
	const height = piles.clientHeight - rem * (hasRows ? 0.4 * counts.length : 1.9);
	const layouts = (hasRows ? [20, 15, 10, 8, 5] : [25, 20, 15, 10, 5]).map((most) => {
		const columns = Math.min(most, Math.max(1, ...counts));
		const lines = counts.reduce((sum, count) => sum + Math.ceil(count / columns), 0);
		return { columns, size: Math.min(width / columns, height / lines / LINE_HEIGHT, 3.6 * rem) };
	});
	const largest = Math.max(...layouts.map(({ size }) => size));
	const isCramped = hasRows && largest < 2 * rem;
	const legible = hasRows ? LEGIBLE_PX.rows : LEGIBLE_PX.heap;
	const enough = isCramped ? largest : Math.max(largest * 0.85, legible);
	const layout = layouts.find(({ size }) => size >= enough) ?? layouts[0];
	sizePx = Math.floor(layout.size);
	piles.style.setProperty("--columns", `${layout.columns}`);
	piles.style.setProperty("--size", `${sizePx}px`);
	isLegible = sizePx >= legible;
}

new ResizeObserver(redraw).observe(piles);
