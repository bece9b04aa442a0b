// The class board: asks for the standing every second, and draws it for the projector or the teacher.
// Its address is its whole state: `class`, `variant`, `opponent`, `view` and `sort`.

import { byId, fill, here, make, started } from "./dom.js";

/**
 * @typedef {{name: string, best_run: number}} Line
 * @typedef {Line & {here: boolean, moved: boolean, idle_seconds: number, chances: number, found: number, hints: number}} Pupil
 * @typedef {object} Standing What `board.json` gives.
 * @property {string} variant
 * @property {string[]} variants
 * @property {string} opponent
 * @property {string[]} opponents
 * @property {string | null} class
 * @property {boolean} keeps_scores
 * @property {boolean} fresh
 * @property {number} playing
 * @property {number} players
 * @property {number} goal
 * @property {number} reached_goal
 * @property {Line[]} best
 * @property {number} class_size
 * @property {number} hidden
 * @property {Pupil[] | null} pupils Only in the view of everyone.
 */

const POLL_MS = 1000;
const PATIENCE_MS = 5000;
/** One slow read of the disk is not worth a notice. */
const STALE_POLLS = 3;
const STALLED_SECONDS = 60;
/** Longer than a lesson. */
const GONE_SECONDS = 3600;
const THIS_COMPUTER = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/** None that is easily misread, and no vowels, so that a suggested tag is never a rude word. */
const TAG_SYMBOLS = "3479CDFHJKMNPRTWX";

const entry = /** @type {HTMLInputElement} */ (byId("entry"));
const qr = /** @type {HTMLImageElement} */ (byId("qr"));
const picker = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
const query = new URLSearchParams(location.search);
const collator = new Intl.Collator(undefined, { numeric: true });
let request = new AbortController();
let stalePolls = 0;
let timer = 0;

async function poll() {
	clearTimeout(timer);
	const ours = new AbortController();
	request = ours;
	const patience = setTimeout(() => ours.abort(), PATIENCE_MS);
	/** @type {Standing | number} Or else the HTTP status, which is 0 if there is none. */
	const standing = await fetch(here(`board.json?${query}`).href, { signal: ours.signal })
		.then((reply) => (reply.ok ? reply.json() : reply.status))
		.catch(() => 0);
	clearTimeout(patience);
	// The question has changed meanwhile, and a later poll has taken over.
	if (request !== ours) return;
	if (standing === 400) return fill("status", "This address has a bad class tag or game. Press New class.");
	timer = setTimeout(poll, POLL_MS);
	if (typeof standing === "number") return fill("status", "Reconnecting…");
	stalePolls = standing.fresh ? 0 : stalePolls + 1;
	const stale = stalePolls >= STALE_POLLS ? "The latest games may be missing." : "";
	fill("status", standing.keeps_scores ? stale : "This server keeps no scores.");
	draw(standing);
}

/** @param {string} name @param {string} value */
function choose(name, value) {
	if (value) query.set(name, value);
	else query.delete(name);
	history.replaceState(null, "", `?${query}`);
	poll();
}

/** @param {Standing} standing */
function draw(standing) {
	const opponent = standing.opponents.find((it) => it === query.get("opponent")) ?? standing.opponent;
	offer("variant", standing.variants, standing.variant);
	offer("opponent", standing.opponents, opponent);
	document.title = `${standing.class ?? "Class board"} · Nimatron`;
	fill("view", standing.pupils ? "Projector" : "Everyone");
	byId("view").hidden = !standing.class;
	byId("everyone").hidden = !standing.pupils;
	byId("projector").hidden = Boolean(standing.pupils);
	if (standing.pupils) return drawEveryone(standing, standing.pupils);
	drawInvitation(standing, opponent);
	drawBest(standing);
}

/** @param {string} id @param {string[]} options @param {string} picked */
function offer(id, options, picked) {
	fill(id, [options, picked], () =>
		options.map((it) => make("option", it === picked ? { selected: "" } : {}, it)),
	);
}

/** @param {Standing} standing @param {string} opponent */
function drawInvitation({ class: tag, variant }, opponent) {
	byId("class").hidden = !tag;
	fill("tag", tag ?? "");
	const link = here(".");
	if (tag) link.searchParams.set("class", tag);
	if (tag || query.has("variant")) link.searchParams.set("variant", variant);
	if (tag || query.has("opponent")) link.searchParams.set("opponent", opponent);
	const source = `qr.svg?${new URLSearchParams({ address: link.href })}`;
	const failed = qr.complete && !qr.naturalWidth;
	if (failed || qr.getAttribute("src") !== source) qr.src = source;
}

/** @param {Standing} standing */
function drawBest({ class: tag, class_size, playing, players, reached_goal, goal, best }) {
	fill("playing", playing);
	fill("reached", `${reached_goal} of ${tag ? class_size : players}`);
	fill("goal", `with a run of ${goal}`);
	fill("period", tag ? "" : ", in the last hour");
	fill("empty", best.length ? "" : `${tag ? "Make a move" : "Finish a game"} to get on the board.`);
	const list = byId("best");
	list.classList.toggle("long", best.length > 7);
	// Equals share the rank of the first of them.
	const rank = (/** @type {Line} */ line) => best.findIndex((it) => it.best_run === line.best_run) + 1;
	fill("best", [best, list.clientWidth, list.clientHeight], () => best.map((it) => bar(it, rank(it), goal)));
	// Rows that do not fit have wrapped into columns beyond the edge.
	const edge = list.getBoundingClientRect().right;
	for (const item of [...list.children].filter((it) => it.getBoundingClientRect().left >= edge))
		item.remove();
	const more = players - list.children.length;
	const waiting = tag ? class_size - players : 0;
	fill(
		"more",
		[more && `and ${more} more`, waiting && `${waiting} yet to start`].filter(Boolean).join(" · "),
	);
}

/** @param {Line} line @param {number} rank @param {number} goal */
function bar({ name, best_run }, rank, goal) {
	const item = make(
		"li",
		best_run >= goal ? { class: "reached" } : {},
		make("span", {}, `${rank}`),
		make("bdi", { translate: "no" }, name),
		make("b", {}, `${best_run}`),
	);
	item.style.setProperty("--share", `${Math.min(100, (100 * best_run) / goal)}%`);
	return item;
}

/** @param {Standing} standing @param {Pupil[]} pupils */
function drawEveryone({ class: tag, class_size, hidden, playing, goal }, pupils) {
	const notes = [`${class_size} joined`, `${playing} here`];
	if (pupils.length < class_size) notes.push(`the latest ${pupils.length} are listed`);
	if (hidden) notes.push(`${hidden} more with a hidden name`);
	fill("whose", tag);
	fill("count", notes.join(", "));

	/** @param {Pupil} it */
	const state = (it) => {
		if (it.best_run >= goal) return "reached";
		if (it.idle_seconds >= GONE_SECONDS) return "gone";
		return it.idle_seconds >= STALLED_SECONDS ? "stalled" : "playing";
	};
	const urgency = (/** @type {Pupil} */ it) => ["stalled", "playing", "gone", "reached"].indexOf(state(it));
	const share = (/** @type {Pupil} */ it) => it.found / (it.chances || 1);
	pupils.sort((a, b) => collator.compare(a.name, b.name));
	if (picker("sort").value === "help") {
		pupils.sort((a, b) => urgency(a) - urgency(b) || share(a) - share(b) || b.hints - a.hints);
	}
	const rows = pupils.map((it) => ({ ...it, idle_seconds: 0, state: state(it), last: lastMove(it) }));
	fill("pupils", rows, () =>
		rows.map((it) =>
			make(
				"tr",
				{ class: it.state },
				make(
					"th",
					{ scope: "row" },
					make("bdi", { translate: "no" }, it.name),
					" ",
					make("small", { class: it.here ? "here" : "away" }, it.here ? "here" : "away"),
				),
				make("td", {}, it.last),
				make("td", {}, `${it.found} of ${it.chances}`),
				make("td", {}, `${it.hints}`),
				make("td", {}, make("b", {}, `${it.best_run}`)),
			),
		),
	);
}

/** @param {Pupil} pupil */
function lastMove({ moved, idle_seconds: seconds }) {
	const [size, unit] =
		seconds < 60 ? [1, "s"] : seconds < 3600 ? [60, "min"] : seconds < 86400 ? [3600, "h"] : [86400, "d"];
	const time = `${Math.floor(seconds / size)}\u00a0${unit}`;
	return moved ? `${time} ago` : `none in ${time}`;
}

/** @param {boolean} open */
function showNaming(open) {
	byId("naming").hidden = !open;
	byId("new").setAttribute("aria-expanded", `${open}`);
	if (!open) return byId("new").focus();
	const random = crypto.getRandomValues(new Uint32Array(5));
	entry.value = Array.from(random, (it) => TAG_SYMBOLS[it % TAG_SYMBOLS.length]).join("");
	entry.focus();
	entry.select();
}

const home = here(".");
// A browser supplies `http://` and the last slash of a bare host by itself.
const written = home.href.replace(/^http:\/\//, "").replace(/^([^/]+)\/$/, "$1");
fill("address", written);
byId("address").style.setProperty("--letters", `${written.length}`);
byId("warning").hidden = !THIS_COMPUTER.test(home.hostname);
if (query.get("sort") === "name") picker("sort").value = "name";
for (const id of ["variant", "opponent", "sort"]) picker(id).onchange = () => choose(id, picker(id).value);
byId("view").onclick = () => choose("view", query.get("view") === "everyone" ? "" : "everyone");
byId("new").onclick = () => showNaming(Boolean(byId("naming").hidden));
byId("naming").onkeydown = (event) => {
	if (event.key === "Escape") showNaming(false);
};
byId("naming").onsubmit = (event) => {
	event.preventDefault();
	// A page of its own, so that Back leads to the last class.
	const picks = [...query].filter(([name]) => name === "variant" || name === "opponent");
	location.search = `${new URLSearchParams([["class", entry.value.toUpperCase()], ...picks])}`;
};
poll();
started();
