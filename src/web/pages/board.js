// The class board. It asks for the standing every second, and has it drawn for the projector or for
// the teacher. The page's address holds every choice: `class`, `variant`, `opponent`, `view`, `lessons`
// and `sort`.

import { offerDownload } from "./board-download.js";
import { drawEveryone, sortAtNextDrawing } from "./board-everyone.js";
import { offerNewClass } from "./board-naming.js";
import { drawInvitation, drawRuns } from "./board-projector.js";
import { requestStanding } from "./board-request.js";
import { byId, fill, make, started } from "./dom.js";
import { recall, store } from "./storage.js";

/** @import {Figures, Reply, Standing} from "./standing" */

const POLL_MS = 1000;
/** One slow read of the disk is not worth a notice, but this many in a row are. */
const STALE_POLLS = 3;
const OUT_OF_REACH_MS = 30_000;
const BEHIND = "The board is behind: the latest games may be missing.";

const query = new URLSearchParams(location.search);
const picker = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {{figures: Figures, choice: string} | null} The latest reply that had figures, and its query. */
let known = null;
let pollsBegun = 0;
let stalePolls = 0;
let timer = 0;
let answeredAt = performance.now();

async function poll() {
	clearTimeout(timer);
	const thisPoll = ++pollsBegun;
	const reply = await requestStanding(query);
	// The teacher has made another choice meanwhile, and a later poll has taken over.
	if (thisPoll !== pollsBegun) return;
	if (reply === "refused")
		return fill("status", "This address has a bad class tag or game. Press New class.");
	timer = setTimeout(poll, POLL_MS);
	if (reply !== "unanswered") answeredAt = performance.now();
	// A laptop that joins another network gets another address, and the QR code then leads nowhere.
	const isOutOfReach = performance.now() - answeredAt >= OUT_OF_REACH_MS;
	byId("unreachable").hidden = !isOutOfReach;
	if (isOutOfReach) return fill("status", "The server's address may have changed. Reconnecting…");
	if (reply === "unanswered") return fill("status", "The board is behind. Reconnecting…");

	stalePolls = reply.fresh ? 0 : stalePolls + 1;
	if (reply.players !== undefined) known = { figures: reply, choice: `${query}` };
	fill("status", notice(reply));
	rememberClass(reply);
	// An overloaded server sends no figures. Then the old ones stay, unless they are of another choice.
	draw(reply, known?.choice === `${query}` ? known.figures : null);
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

/** @param {Reply} reply */
function notice(reply) {
	if (!reply.keeps_scores) return "This server keeps no scores.";
	return reply.players === undefined || stalePolls >= STALE_POLLS ? BEHIND : "";
}

/**
 * Puts a choice in the address, or takes it out if it is empty.
 * @param {string} name @param {string} value
 */
function choose(name, value) {
	if (value) query.set(name, value);
	else query.delete(name);
	// The projector always shows this lesson.
	if (query.get("view") !== "everyone") query.delete("lessons");
	picker("lessons").value = query.get("lessons") ?? "";
	history.replaceState(null, "", `?${query}`);
	sortAtNextDrawing();
	poll();
}

/** @param {Standing} standing @param {Figures | null} figures */
function draw(standing, figures) {
	const opponent = standing.opponents.find((it) => it === query.get("opponent")) ?? standing.opponent;
	const showsEveryone = standing.class !== null && query.get("view") === "everyone";
	offer("variant", standing.variants, standing.variant);
	offer("opponent", standing.opponents, opponent);
	document.title = `${standing.class ?? "Class board"} · Nimatron`;
	fill("view", showsEveryone ? "Projector" : "Everyone");
	byId("view").hidden = !standing.class;
	byId("everyone").hidden = !showsEveryone;
	byId("projector").hidden = showsEveryone;
	if (showsEveryone) {
		drawEveryone(standing, figures, query.get("sort") === "name");
	} else {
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

if (query.get("sort") === "name") picker("sort").value = "name";
if (query.get("lessons") === "all") picker("lessons").value = "all";
for (const id of ["variant", "opponent", "lessons", "sort"])
	picker(id).onchange = () => choose(id, picker(id).value);
byId("view").onclick = () => choose("view", query.get("view") === "everyone" ? "" : "everyone");
byId("resort").onclick = () => choose("sort", picker("sort").value);
offerNewClass(query);
offerLastClass();
offerDownload(query);
poll();
started();
