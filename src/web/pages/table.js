// Draws the table: the score, the dice, the latest takes, the stones and the result.

import { connection } from "./connection.js";
import { byId, fill, make, times, valueIn } from "./dom.js";
import { memory } from "./memory.js";
import { duelEndOnTable, state } from "./state.js";
import { drawNewPile, drawPiles } from "./stones.js";
import { pairing, verbatim } from "./words.js";

/** @import {Game, Side, View} from "./page" */

/** The pips of each face of a die, as places on a grid of nine. */
const FACES = ["4", "26", "246", "0268", "02468", "023568"];
/** @type {Side[]} */
const SIDES = ["you", "rival"];

export function drawTable() {
	const { view } = state;
	const ended = duelEndOnTable();
	// The end of a duel stays on the table, although the view is of the player's own game by now.
	const { names, score, game } = ended ?? (view?.invitation ? undefined : view) ?? {};
	const rival = names?.[1] ?? "";
	const mover = view?.asks === "rival" ? "rival" : "you";
	const turn = ended || game?.winner ? undefined : mover;
	// While the page is not connected, it cannot know whether the rival is still away.
	const away = view?.rival_away && connection.state === "open" ? "rival" : undefined;
	const hasMoved = game?.takes.some(({ by }) => by === "you");
	const dice = turn && !hasMoved ? game?.dice : undefined;

	document.body.dataset.mode = ended ? "duel" : (view?.mode ?? "");
	byId("game").hidden = !game;
	fill("score", [names, score, turn, away], () =>
		(names ?? []).map((name, seat) => badge(name, SIDES[seat], score?.[seat], turn, away)),
	);
	fill("dice", [dice, rival], () => (dice ?? []).map((faces, seat) => roll(faces, seat, rival)));
	fill("news", [game, rival, dice], () => (game ? news(game, rival, Boolean(dice)) : []));
	fill("result", [game?.winner, rival], () =>
		game?.winner ? [deed(game.winner, rival, "win!", "wins")] : [],
	);
	fill("parting", ended, () =>
		ended ? [deed(ended.left, rival, "have left the duel", "has left the duel")] : [],
	);
	fill("playing", view && !ended ? heading(view) : "");
	fill("goal", view?.duel?.next ?? game?.goal ?? (view ? comingGoal(view) : ""));
	if (view?.sizes && !ended) drawNewPile(Number(valueIn("size")), view.sizes[1]);
	else drawPiles(game, ended ? [] : (view?.sources ?? []));
}

/** The name of the game whose rules stand beside it. @param {View} view */
function heading(view) {
	const { mode, game, next, wishes, duel } = view;
	if (mode === "practice") return "Practice";
	if (duel?.next) return "Next game";
	if (mode !== "own_game" || memory.offer || wishes?.practice || wishes?.join) return "";
	return pairing(game?.opponent ? { variant: game.variant, opponent: game.opponent } : next);
}

/** The rules of the game that a name or a friend would begin. @param {View} view */
function comingGoal({ invitation, next, wishes }) {
	const picked = connection.menu.variants.find((variant) => variant.name === next.variant);
	// A visit on offer has its own game, which the page has not seen yet.
	const goal = memory.offer ? "" : picked?.goal;
	return (invitation ?? wishes?.join ?? wishes?.practice)?.about ?? goal ?? "";
}

/** @param {string} name @param {Side} side @param {number} [wins] @param {Side} [turn] @param {Side} [away] */
function badge(name, side, wins, turn, away) {
	const who = make("span", {}, verbatim(name), side === away ? make("small", {}, " is away") : "");
	return make("p", { class: side === turn ? `${side} turn` : side }, who, make("b", {}, `${wins ?? ""}`));
}

/** @param {Side} side @param {string} rival @param {string} yours @param {string} theirs */
function deed(side, rival, yours, theirs = yours) {
	const words = side === "you" ? [`You ${yours}`] : [verbatim(rival), ` ${theirs}`];
	return make("span", { class: side }, ...words);
}

/** @param {Game} game @param {string} rival @param {boolean} showsDice */
function news({ takes, starter, winner, resigned }, rival, showsDice) {
	if (resigned) return [deed(winner === "you" ? "rival" : "you", rival, "resigned")];
	const took = takes.map(({ by, stones, from }) =>
		deed(by, rival, `took ${stones}${from ? ` from ${from}` : ""}`),
	);
	if (!starter || took.length > 0) return took;
	return [showsDice ? deed(starter, rival, "won the roll") : deed(starter, rival, "go first", "goes first")];
}

/** @param {number[]} faces @param {number} seat @param {string} rival */
function roll(faces, seat, rival) {
	const dice = faces.map((face) => {
		const pips = times(9, (place) => make("i", FACES[face - 1].includes(`${place}`) ? { class: "pip" } : {}));
		return make("span", { class: "die" }, ...pips);
	});
	const label = `${seat === 0 ? "You" : rival} rolled ${faces.join(" and ")}`;
	return make("div", { class: SIDES[seat], role: "img", "aria-label": label }, ...dice);
}
