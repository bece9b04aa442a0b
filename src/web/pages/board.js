// The class board. Every second it asks for the standing, and in the teacher's view for the marks too.
// The page's address holds every choice: `class`, `variant`, `opponent`, `view`, `lesson` and `sort`.

import { offerDownloads } from "./board-download.js";
import { drawEveryone, sortAtNextDrawing } from "./board-everyone.js";
import { forgetKey, offerKey, teacherKey } from "./board-key.js";
import { offerLessons } from "./board-lessons.js";
import { offerNewClass } from "./board-naming.js";
import { drawInvitation, drawRuns } from "./board-projector.js";
import { requestSheet, requestStanding, withdrawTroubles } from "./board-request.js";
import { byId, fill, make, started } from "./dom.js";
import { recall, store } from "./storage.js";

/** @import {Failure, Figures, Reply, Sheet, Standing} from "./standing" */

const POLL_MS = 1000;
/** One slow read of the disk is not worth a notice, but this many in a row are. */
const STALE_POLLS = 3;
const OUT_OF_REACH_MS = 30_000;
const BEHIND = "The board is behind: the latest games may be missing.";

const query = new URLSearchParams(location.search);
const picker = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {Standing | null} The latest reply. */
let standing = null;
/** @type {Figures | null} An overloaded server sends none. Then these stay, until the choice changes. */
let figures = null;
/** @type {Sheet | null} */
let sheet = null;
let pollsBegun = 0;
let stalePolls = 0;
let timer = 0;
let answeredAt = performance.now();

const showsEveryone = () => query.has("class") && query.get("view") === "everyone";

async function poll() {
	clearTimeout(timer);
	const thisPoll = ++pollsBegun;
	const key = showsEveryone() ? teacherKey() : "";
	const [reply, marks] = await Promise.all([requestStanding(query), key ? requestSheet(query, key) : null]);
	// The teacher has made another choice meanwhile, and a later poll has taken over.
	if (thisPoll !== pollsBegun) return;
	if (reply === "refused") {
		byId("projector").hidden = true;
		return fill("status", "This address has a bad class tag or game. Press New class.");
	}
	// The address may name a lesson that has since been removed.
	const isLessonGone = marks === "refused" || (typeof marks === "object" && marks?.picked.length === 0);
	if (isLessonGone && query.has("lesson")) return choose("lesson", "");
	timer = setTimeout(poll, POLL_MS);

	if (marks === "locked") forgetKey("The key has been replaced. Give the new one.");
	if (marks !== "unanswered") sheet = typeof marks === "string" ? null : marks;
	if (typeof reply !== "string") {
		answeredAt = performance.now();
		standing = reply;
		if (reply.players !== undefined) figures = reply;
		rememberClass(reply);
	}
	drawStatus(reply, marks === "unanswered");
	// The key may have been replaced meanwhile, so marks do not stay on show without the server's word.
	if (marks === "unanswered" && stalePolls >= STALE_POLLS) sheet = null;
	draw();
}

/** @param {Reply | Failure} reply @param {boolean} marksAreMissing */
function drawStatus(reply, marksAreMissing) {
	const isFresh = typeof reply !== "string" && reply.fresh && !marksAreMissing;
	if (isFresh && stalePolls) withdrawTroubles();
	stalePolls = isFresh ? 0 : stalePolls + 1;
	// A laptop that joins another network gets another address, and the QR code then leads nowhere.
	const isOutOfReach = performance.now() - answeredAt >= OUT_OF_REACH_MS;
	byId("unreachable").hidden = !isOutOfReach;
	if (isOutOfReach) return fill("status", "The server's address may have changed. Reconnecting…");
	if (typeof reply === "string") return fill("status", "The board is behind. Reconnecting…");
	if (!reply.keeps_scores) return fill("status", "This server keeps no scores.");
	fill("status", reply.players === undefined || stalePolls >= STALE_POLLS ? BEHIND : "");
}

/** @param {Reply} reply */
function rememberClass({ class: tag }) {
	if (!tag || document.hidden) return;
	const picks = [...query].filter(([name]) => name === "variant" || name === "opponent");
	store("localStorage", "class", `${new URLSearchParams([["class", tag], ...picks])}`);
}

function offerLastClass() {
	const last = new URLSearchParams(recall("localStorage", "class"));
	byId("last").hidden = query.has("class") || !last.has("class");
	fill("last", `Open class ${last.get("class")}`);
	byId("last").onclick = () => {
		location.search = `${last}`;
	};
}

/**
 * Puts a choice in the address, or takes it out if it is empty.
 * @param {string} name @param {string} value
 */
function choose(name, value) {
	if (value) query.set(name, value);
	else query.delete(name);
	// The projector always shows the lesson in progress.
	if (!showsEveryone()) query.delete("lesson");
	history.replaceState(null, "", `?${query}`);
	// What is known is of another choice now. Switching to the projector must hide the marks at once.
	if (name === "variant") figures = null;
	if (name === "lesson" || name === "view") sheet = null;
	if (name === "view") draw();
	sortAtNextDrawing();
	poll();
}

function keyChanged() {
	sheet = null;
	draw();
	poll();
}

function draw() {
	if (!standing) return;
	const opponent = standing.opponents.find((it) => it === query.get("opponent")) ?? standing.opponent;
	offer("variant", standing.variants, standing.variant);
	offer("opponent", standing.opponents, opponent);
	document.title = `${standing.class ?? "Class board"} · Nimatron`;
	fill("view", showsEveryone() ? "Projector" : "Everyone");
	byId("view").hidden = !standing.class;
	byId("everyone").hidden = !showsEveryone();
	byId("projector").hidden = showsEveryone();
	drawTeachersView(standing);
	if (!showsEveryone()) {
		drawInvitation(standing, opponent, query);
		drawRuns(standing, figures);
	}
}

/** This runs for the projector too, when there is no sheet, so that no mark stays in the page. @param {Standing} standing */
function drawTeachersView(standing) {
	const hasKey = Boolean(teacherKey());
	const lesson = query.get("lesson") ?? "";
	const allLessons = lesson === "all";
	fill("whose", standing.class);
	byId("unlock").hidden = hasKey;
	byId("marks").hidden = !hasKey;
	offerLessons(sheet?.lessons ?? [], lesson);
	offerDownloads(standing.class ?? "", sheet, allLessons);
	drawEveryone(standing, sheet, { allLessons, byName: query.get("sort") === "name" });
}

/** @param {string} id @param {string[]} options @param {string} picked */
function offer(id, options, picked) {
	fill(id, [options, picked], () =>
		options.map((it) => make("option", it === picked ? { selected: "" } : {}, it)),
	);
}

if (query.get("sort") === "name") picker("sort").value = "name";
for (const id of ["variant", "opponent", "lesson", "sort"])
	picker(id).onchange = () => choose(id, picker(id).value);
byId("view").onclick = () => choose("view", query.get("view") === "everyone" ? "" : "everyone");
byId("resort").onclick = () => choose("sort", picker("sort").value);
offerNewClass(query);
offerLastClass();
offerKey(query, keyChanged);
poll();
started();
