// The class board. Every second it asks for the standing, and in the teacher's view for the marks too.

import { choicesFor, choose, followChoices, goTo, query, showsEveryone } from "./board-choices.js";
import { forgetClasses, refreshClasses } from "./board-classes.js";
import { offerCorrections, withdrawCorrection } from "./board-correct.js";
import { sortAtNextDrawing } from "./board-everyone.js";
import { offerKey } from "./board-key.js";
import { offerNewClass } from "./board-naming.js";
import { drawInvitation, drawRuns } from "./board-projector.js";
import { requestStanding, withdrawTroubles } from "./board-request.js";
import { drawTeachersView, forgetMarks, forgetSheet, requestMarks, takeMarks } from "./board-teacher.js";
import { byId, fill, make, started } from "./dom.js";
import { recall, store } from "./storage.js";

/** @import {Failure, Figures, Reply, Standing} from "./standing" */

const POLL_MS = 1000;
/** One slow read of the disk is not worth a notice, but this many in a row are. */
const STALE_POLLS = 3;
const OUT_OF_REACH_MS = 30_000;
const BEHIND = "The board is behind: the latest games may be missing.";

const picker = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {Standing | null} The latest reply about this class. */
let standing = null;
/** @type {Figures | null} An overloaded server sends none. Then these stay, until the choice changes. */
let figures = null;
let isAddressBad = false;
let pollsBegun = 0;
let stalePolls = 0;
let timer = 0;
let answeredAt = performance.now();

async function poll() {
	clearTimeout(timer);
	const thisPoll = ++pollsBegun;
	const [reply, marks] = await Promise.all([requestStanding(query), requestMarks()]);
	// The teacher has made another choice meanwhile, and a later poll has taken over.
	if (thisPoll !== pollsBegun) return;
	if (reply === "refused") {
		standing = null;
		isAddressBad = true;
		draw();
		return fill("status", "This address has a bad class tag or game. Press New class or Everyone.");
	}
	timer = setTimeout(poll, POLL_MS);

	if (typeof reply !== "string") {
		answeredAt = performance.now();
		standing = reply;
		if (reply.players !== undefined) figures = reply;
		rememberClass(reply);
	}
	takeMarks(marks);
	drawStatus(reply, marks === "unanswered");
	// The key may have been replaced meanwhile, so marks do not stay on show without the server's word.
	if (marks === "unanswered" && stalePolls >= STALE_POLLS) forgetMarks();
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
	if (tag && !document.hidden) store("localStorage", "class", `${choicesFor(tag)}`);
}

function offerLastClass() {
	const last = new URLSearchParams(recall("localStorage", "class"));
	byId("last").hidden = query.has("class") || !last.has("class");
	fill("last", `Open class ${last.get("class")}`);
	byId("last").onclick = () => goTo(last);
}

/** Takes off the page whatever was of another choice, at once. @param {(name: string) => boolean} hasChanged */
function choicesChanged(hasChanged) {
	isAddressBad = false;
	if (hasChanged("class")) standing = null;
	if (hasChanged("class") || hasChanged("variant")) figures = null;
	if (hasChanged("class") || hasChanged("view")) clearTeachersView();
	if (hasChanged("lesson")) forgetSheet();
	picker("sort").value = query.get("sort") === "name" ? "name" : "help";
	offerLastClass();
	sortAtNextDrawing();
	draw();
	poll();
}

function keyChanged() {
	clearTeachersView();
	draw();
	poll();
}

function corrected() {
	refreshClasses();
	poll();
}

function clearTeachersView() {
	forgetMarks();
	forgetClasses();
	withdrawCorrection();
}

function switchView() {
	// With no class, Everyone lists the classes.
	if (isAddressBad) goTo(new URLSearchParams({ view: "everyone" }));
	else choose("view", showsEveryone() ? "" : "everyone");
}

function draw() {
	byId("everyone").hidden = isAddressBad || !showsEveryone();
	byId("projector").hidden = !standing || showsEveryone();
	fill("view", showsEveryone() && !isAddressBad ? "Projector" : "Everyone");
	drawTeachersView(standing);
	if (!standing) return;
	const opponent = standing.opponents.find((it) => it === query.get("opponent")) ?? standing.opponent;
	offer("variant", standing.variants, standing.variant);
	offer("opponent", standing.opponents, opponent);
	document.title = `${standing.class ?? "Class board"} · Nimatron`;
	if (!showsEveryone()) {
		drawInvitation(standing, opponent, query);
		drawRuns(standing, figures);
	}
}

/** @param {string} id @param {string[]} options @param {string} picked */
function offer(id, options, picked) {
	fill(id, [options, picked], () =>
		options.map((it) => make("option", it === picked ? { selected: "" } : {}, it)),
	);
}

for (const id of ["variant", "opponent", "lesson", "sort"])
	picker(id).onchange = () => choose(id, picker(id).value);
byId("view").onclick = switchView;
byId("resort").onclick = () => choose("sort", picker("sort").value);
offerNewClass();
offerKey(keyChanged);
offerCorrections(corrected);
followChoices(choicesChanged);
choicesChanged(() => true);
started();
