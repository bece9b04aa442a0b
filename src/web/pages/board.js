// The class board: asks for the standing every second, and draws as much of it as fits.

import { byId, fill, make } from "./dom.js";
import { memory } from "./memory.js";

/**
 * @typedef {{name: string, best_run: number}} Line
 * @typedef {object} Standing What `board.json` gives.
 * @property {string} variant
 * @property {string[]} variants
 * @property {number} since
 * @property {boolean} keeps_scores
 * @property {boolean} fresh
 * @property {number} playing
 * @property {number} players
 * @property {number} goal
 * @property {number} reached_goal
 * @property {Line[]} best
 */

const POLL_MS = 1000;
const PATIENCE_MS = 5000;
/** One slow read of the disk is not worth a notice. */
const STALE_POLLS = 3;
const THIS_COMPUTER = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

const picker = /** @type {HTMLSelectElement} */ (byId("variant"));
const qr = /** @type {HTMLImageElement} */ (byId("qr"));
const address = new URL(".", location.href);
const query = new URLSearchParams(memory.get("query"));
let latestPoll = 0;
let stalePolls = 0;
let timer = 0;

async function poll() {
	clearTimeout(timer);
	const thisPoll = ++latestPoll;
	/** @type {Standing | undefined} */
	const standing = await fetch(`board.json?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) })
		.then((reply) => (reply.ok ? reply.json() : undefined))
		.catch(() => undefined);
	// The question has changed meanwhile, and a later poll has taken over.
	if (thisPoll !== latestPoll) return;
	timer = setTimeout(poll, POLL_MS);
	if (!standing) return fill("status", "Reconnecting…");
	// This turns `now` into the server's time, since the two clocks may differ.
	query.set("since", String(standing.since));
	memory.set("query", String(query));
	stalePolls = standing.fresh ? 0 : stalePolls + 1;
	fill("status", stalePolls >= STALE_POLLS ? "The latest games may be missing." : "");
	draw(standing);
}

/** @param {string} name @param {string} value */
function choose(name, value) {
	query.set(name, value);
	poll();
}

/** @param {Standing} standing */
function draw(standing) {
	const { variant, variants, best, goal } = standing;
	if (qr.complete && !qr.naturalWidth) qr.src = `qr.svg?${new URLSearchParams({ address: address.href })}`;
	fill("variant", [variant, variants], () =>
		variants.map((it) => make("option", it === variant ? { selected: "" } : {}, it)),
	);
	byId("all").hidden = standing.since === 0;
	fill("playing", standing.playing);
	fill("reached", `${standing.reached_goal} of ${standing.players}`);
	fill("goal", `with a run of ${goal}`);
	const nobody = standing.keeps_scores
		? "Finish a game to get on the board."
		: "This server keeps no scores.";
	fill("empty", best.length ? "" : nobody);
	fill("best", [best, innerWidth, innerHeight], () => best.map((line, at) => row(line, at + 1, goal)));
	cutToFit(byId("best"));
}

/** @param {Line} line @param {number} rank @param {number} goal */
function row({ name, best_run }, rank, goal) {
	const item = make(
		"li",
		best_run >= goal ? { class: "reached" } : {},
		make("span", {}, `${rank}`),
		make("bdi", {}, name),
		make("b", {}, `${best_run}`),
	);
	item.style.setProperty("--share", `${Math.min(100, (100 * best_run) / goal)}%`);
	return item;
}

/** Rows that do not fit have wrapped into columns beyond the edge. @param {HTMLElement} list */
function cutToFit(list) {
	const edge = list.getBoundingClientRect().right;
	const beyond = [...list.children].filter((item) => item.getBoundingClientRect().left >= edge);
	for (const item of beyond) item.remove();
}

// A browser supplies `http://` and the last slash of a bare host by itself.
const written = address.href.replace(/^http:\/\//, "").replace(/^([^/]+)\/$/, "$1");
fill("address", written);
byId("address").style.setProperty("--letters", `${written.length}`);
byId("warning").hidden = !THIS_COMPUTER.test(address.hostname);
picker.onchange = () => choose("variant", picker.value);
byId("new").onclick = () => choose("since", "now");
byId("all").onclick = () => {
	choose("since", "0");
	byId("new").focus();
};
poll();
