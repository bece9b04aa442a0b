// Draws the table: the score, the dice, the stones and the latest takes, or an invitation.

import { byId, fill, here, make } from "./dom.js";
import { verbatim } from "./transcript.js";

/** @import {Game, Side, Source, View} from "./protocol" */

/** The pips of each face, on a grid of nine. */
const FACES = ["4", "26", "246", "0268", "02468", "023568"];
/** @type {Side[]} */
const SIDES = ["you", "rival"];
const LETTERS = "ABCD";
const QR_RETRY_MS = 3000;
const piles = byId("piles");

/** @template T @param {number} count @param {(index: number) => T} item */
export const times = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** @param {number} count */
export const stones = (count) => `${count} ${count === 1 ? "stone" : "stones"}`;

/** @param {View | undefined} view @param {number} chosen The size that the pile's picker is at. */
export function drawTable(view, chosen) {
	const { names, score, asks, sizes, invitation, sources = [] } = view ?? {};
	const game = invitation ? null : view?.game;
	const rival = names?.[1] ?? "";
	const turn = game?.winner ? "" : asks === "rival" ? "rival" : "you";
	byId("welcome").hidden = Boolean(view?.name);
	fill("score", [names, score, turn], () =>
		(names ?? []).map((name, at) => {
			const look = { class: `${SIDES[at]} ${SIDES[at] === turn ? "turn" : ""}` };
			return make("p", look, verbatim(name), make("b", {}, `${score?.[at] ?? ""}`));
		}),
	);
	const dice = game?.winner || game?.takes.some(({ by }) => by === "you") ? null : game?.dice;
	fill("dice", [dice, rival], () => (dice ?? []).map((faces, at) => roll(faces, at, rival)));
	fill("result", [game?.winner, rival], () =>
		game?.winner ? [deed(game.winner, rival, "win!", "wins")] : [],
	);
	fill("news", [view?.game, rival], () => (view?.game ? news(view.game, rival, Boolean(dice)) : []));
	fill("invitation", invitation, () => (invitation ? card(invitation) : []));
	fill("piles", [game, sources, sizes && chosen], () => {
		if (sizes)
			return heap(
				times(sizes[1], (at) => make("i", at < chosen ? { class: "stone" } : {})),
				chosen,
			);
		if (!game?.piles.length) return [];
		return game.piles.length > 1 ? rows(game, sources) : heap(places(game, 0, sources), game.piles[0]);
	});
	fit();
}

/** @param {Side} side @param {string} rival @param {string} mine @param {string} theirs */
function deed(side, rival, mine, theirs = mine) {
	const words = side === "you" ? [`You ${mine}`] : [verbatim(rival || "Your friend"), ` ${theirs}`];
	return make("span", { class: side }, ...words);
}

/** @param {Game} game @param {string} rival @param {boolean} rolled */
function news({ takes, starter, winner, resigned, piles }, rival, rolled) {
	if (resigned) return [deed(winner === "you" ? "rival" : "you", rival, "resigned")];
	const took = takes.map((it) => deed(it.by, rival, `took ${it.stones}${it.from ? ` from ${it.from}` : ""}`));
	if (starter && rolled) return [deed(starter, rival, "won the roll"), ...took];
	if (!starter || took.length) return took;
	// With an invitation, the stones are not on the table yet.
	return [...(rival ? [] : [`Stones: ${piles.join(", ")}`]), deed(starter, rival, "go first", "goes first")];
}

/** @param {number[]} faces @param {number} at @param {string} rival */
function roll(faces, at, rival) {
	const dice = faces.map((face) => {
		const pips = times(9, (pip) => make("i", FACES[face - 1].includes(`${pip}`) ? { class: "pip" } : {}));
		return make("span", { class: "die" }, ...pips);
	});
	const label = `${at ? rival : "You"} rolled ${faces.join(" and ")}`;
	return make("div", { class: SIDES[at], role: "img", "aria-label": label }, ...dice);
}

/** A pile's stones, then outlines of those just taken, then gaps. @param {Game} game @param {number} pile @param {Source[]} sources */
function places({ piles, start, takes }, pile, sources) {
	const source = sources.find((it) => String(it.piles) === String(pile));
	const own = takes.filter(({ from }) => !from || from === "both" || from === LETTERS[pile]);
	const gone = own.reverse().flatMap((take) => times(take.stones, () => take.by));
	return times(start[pile], (at) => {
		const count = piles[pile] - at;
		if (count < 1) return make("i", { class: gone[-count] ? `taken ${gone[-count]}` : "" });
		if (source && count <= source.most) return take("stone", source, count);
		// Too far from the end to take the rest with it, it stands for itself alone.
		return make("i", { class: "stone", ...(source && { "data-answer": `${source.typed}1` }) });
	});
}

/** A stone takes itself and all after it, and shows how many that is. @param {string} look @param {Source} source @param {number} count */
function take(look, { typed, from }, count) {
	const label = `Take ${count}${from ? ` from ${from}` : ""}`;
	return make("button", { class: look, "data-answer": typed + count, "aria-label": label }, `${count}`);
}

/** @param {HTMLElement[]} places @param {number} count */
const heap = (places, count) => [
	make("div", { class: "stones fives" }, ...places),
	make("p", { id: "count" }, stones(count)),
];

/** @param {Game} game @param {Source[]} sources */
function rows(game, sources) {
	/** @param {string} mark @param {string} label @param {HTMLElement[]} places */
	const row = (mark, label, places) => {
		const group = { class: mark.length > 1 ? "row both" : "row", role: "group", "aria-label": label };
		return make("div", group, make("b", {}, mark), make("div", { class: "stones" }, ...places));
	};
	const drawn = game.piles.map((count, at) =>
		row(LETTERS[at], `${LETTERS[at]}: ${stones(count)}`, places(game, at, sources)),
	);
	const both = sources.find((it) => it.piles.length > 1);
	if (!both) return drawn;
	const pair = (/** @type {number} */ at) =>
		at < both.most ? take("pair", both, both.most - at) : make("i", {});
	return [...drawn, row("Both", "Both piles", times(Math.min(...game.start), pair))];
}

/** Sizes the stones to their room, in as few lines as leave them nearly as large as they can be. */
function fit() {
	const counts = [...piles.querySelectorAll(".stones")].map((it) => it.childElementCount);
	const rem = Number.parseFloat(getComputedStyle(piles).fontSize);
	const many = counts.length > 1;
	byId("room").classList.toggle("many", many);
	const width = many ? piles.clientWidth - 1.5 * rem : piles.clientWidth / 1.06;
	const height = piles.clientHeight - rem * (many ? 0.4 * counts.length : 1.9);
	const layouts = (many ? [20, 15, 10, 8, 5] : [25, 20, 15, 10, 5]).map((most) => {
		const columns = Math.min(most, Math.max(1, ...counts));
		const lines = counts.reduce((sum, count) => sum + Math.ceil(count / columns), 0);
		return { columns, size: Math.min(width / columns, height / lines / 0.92, 3.6 * rem) };
	});
	const best = Math.max(...layouts.map(({ size }) => size));
	const { columns, size } =
		layouts.find((it) => it.size >= best * (many && best < 2 * rem ? 1 : 0.85)) ?? layouts[0];
	piles.style.setProperty("--columns", `${columns}`);
	piles.style.setProperty("--size", `${Math.floor(size)}px`);
}
new ResizeObserver(fit).observe(piles);

/** @param {string} code */
function card(code) {
	const address = here(`?join=${code}`).href;
	const src = `qr.svg?${new URLSearchParams({ address })}`;
	const qr = make("img", { src, alt: "The link, as a QR code" });
	// A whole class may ask at once, and be told to wait.
	qr.onerror = () => setTimeout(() => qr.isConnected && qr.setAttribute("src", src), QR_RETRY_MS);
	return [
		qr,
		make("p", {}, "Your friend scans this, or enters the code", make("b", { class: "code" }, verbatim(code))),
		make("input", { id: "link", readonly: "", value: address, "aria-label": "Link", translate: "no" }),
	];
}
