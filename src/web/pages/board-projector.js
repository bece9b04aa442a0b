// The board's view for the projector: how to join, and the best runs.

import { byId, fill, here, isPrivateAddress, make } from "./dom.js";

/** @import {Figures, Run, Standing} from "./standing" */

/** A longer list of runs takes two columns. */
const ONE_COLUMN = 7;

const qr = /** @type {HTMLImageElement} */ (byId("qr"));

/** @param {Standing} standing @param {string} opponent @param {URLSearchParams} query */
export function drawInvitation({ class: tag, variant, opponent: usualOpponent }, opponent, query) {
	const link = here(".");
	// A browser supplies `http://` and the last slash of a bare host by itself.
	const address = link.href.replace(/^http:\/\//, "").replace(/^([^/]+)\/$/, "$1");
	fill("address", address);
	byId("address").style.setProperty("--letters", `${address.length}`);
	byId("warning").hidden = !isPrivateAddress();
	byId("class").hidden = !tag;
	byId("terminal").hidden = !tag;
	fill("tag", tag ?? "");
	fill("command", `/class ${tag}`);

	if (tag) link.searchParams.set("class", tag);
	if (tag || query.has("variant")) link.searchParams.set("variant", variant);
	if (tag || query.has("opponent")) link.searchParams.set("opponent", opponent);
	// The QR code picks the game. Whoever types the address has to pick it by hand.
	const namesOpponent = opponent !== usualOpponent;
	const commands = [`/variant ${variant}`, ...(namesOpponent ? [`/opponent ${opponent}`] : [])];
	byId("picks").hidden = !link.search;
	fill("pairing", namesOpponent ? `${variant} against ${opponent}` : variant);
	fill("commands", commands, () =>
		commands.flatMap((it, index) => [index ? " and " : "", make("kbd", {}, it)]),
	);

	const source = `qr.svg?${new URLSearchParams({ address: link.href })}`;
	const failed = qr.complete && !qr.naturalWidth;
	qr.hidden = false;
	if (failed || qr.getAttribute("src") !== source) qr.src = source;
}

/** @param {Standing} standing @param {Figures | null} figures */
export function drawRuns(standing, figures) {
	const { class: tag, goal } = standing;
	fill("playing", standing.playing);
	fill("aside", tag ? `${standing.practising} practising · ${standing.in_duels} in duels` : "");
	fill("goal", `with a run of ${goal}`);
	fill("period", tag ? "" : ", in the last hour");
	byId("classless").hidden = Boolean(tag);
	const shown = drawList(figures?.best ?? [], goal);
	if (!figures) {
		fill("reached", "?");
		fill("empty", "Waiting for the figures…");
		fill("more", "");
		return;
	}

	fill("reached", `${figures.reached_goal} of ${tag ? figures.class_size : figures.players}`);
	const howToGetOn = tag
		? "No runs yet. They come from your own game, not from practice or duels."
		: "Finish a game to get on the board.";
	const earlier = "No lesson is in progress. There are earlier lessons, under Everyone.";
	if (figures.earlier_lessons) fill("empty", earlier);
	else fill("empty", figures.best.length ? "" : howToGetOn);
	const notes = [];
	if (figures.players > shown) notes.push(`and ${figures.players - shown} more`);
	if (figures.yet_to_start) notes.push(`${figures.yet_to_start} yet to start`);
	fill("more", notes.join(" · "));
}

/** Draws as many of the runs as fit, and tells how many that is. @param {Run[]} best @param {number} goal */
function drawList(best, goal) {
	const list = byId("best");
	list.classList.toggle("long", best.length > ONE_COLUMN);
	fill("best", [best, list.clientWidth, list.clientHeight], () => best.map((it) => bar(it, goal)));
	// Rows that do not fit have wrapped into columns beyond the right edge.
	const edge = list.getBoundingClientRect().right;
	const beyond = [...list.children].filter((it) => it.getBoundingClientRect().left >= edge);
	for (const item of beyond) item.remove();
	return list.children.length;
}

/** @param {Run} run @param {number} goal */
function bar({ rank, name, best_run }, goal) {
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
