// The dialog that sets up a position, for practice or for a duel.

import { remark, say } from "./actions.js";
import { connection } from "./connection.js";
import { closingButton } from "./dialogs.js";
import { byId, dropDown, make, times, valueIn } from "./dom.js";
import { openDialog } from "./modal.js";
import { can, state } from "./state.js";
import { recall, store } from "./storage.js";
import { namesIn, paragraph } from "./words.js";

/** @import {Game, Options, Position, Purpose, Variant, View} from "./page" */

/** @param {Game} game @returns {Position} */
const startOf = ({ variant, start, take, starter }) => ({
	variant,
	piles: start,
	take,
	goesFirst: starter === "you",
});

/** A practice game may also come from a link or a typed line. @param {View} view */
export function rememberPractice({ mode, game }) {
	if (game && mode === "practice") store("sessionStorage", "/practice", JSON.stringify(startOf(game)));
}

/** @param {Purpose["command"]} command @returns {Position} */
function lastPosition(command) {
	const variant = state.view?.game?.variant ?? state.view?.next.variant;
	const blank = { variant, piles: [], take: null, goesFirst: true };
	return JSON.parse(recall("sessionStorage", command) || "null") ?? blank;
}

export function setUpPractice() {
	const { class: tag, mode } = state.view ?? {};
	const cost = tag
		? "It leaves your score alone, but your teacher sees your moves and hints."
		: "It counts for nothing, so hints and undo are free.";
	const about = mode === "duel" ? `This ends your duel. ${cost}` : cost;
	setUp({ title: "Practice", about, command: "/practice", label: "Start" }, lastPosition("/practice"));
}

/** For an open invitation, or between two games of a duel. */
export function setUpInvitation() {
	const { game, mode } = state.view ?? {};
	if (game && mode === "duel") {
		const about = "Your friend is told the rules, and the score goes on.";
		return setUp({ title: "Change game", about, command: "/invite", label: "Play this" }, startOf(game));
	}
	const about = "Your code stays the same.";
	setUp({ title: "Set a position", about, command: "/invite", label: "Set" }, lastPosition("/invite"));
}

/** From a practice game this asks first, because an invitation takes that game's place. */
export function inviteAFriend() {
	if (state.view?.mode !== "practice") return void say({ text: "/invite" });
	const about = "Invite a friend to this position. That ends your practice game.";
	setUp({ title: "Play a friend", about, command: "/invite", label: "Invite" }, lastPosition("/practice"));
}

/** @param {[number, number]} limits @returns {Options} */
function numberOptions([least, most]) {
	return times(most - least + 1, (index) => [`${least + index}`, `${least + index}`]);
}

/** @param {Variant} variant @param {number[]} wanted */
function pileChoices({ piles: [fewest, most], stones, example }, wanted) {
	const fits = wanted.length >= fewest && wanted.length <= most && Math.max(...wanted) <= stones[1];
	const sizes = fits ? wanted : example;
	return times(most, (index) => {
		const options = numberOptions(stones);
		if (index >= fewest) options.unshift(["", "None"]);
		const label = most > 1 ? `Stones in ${"ABCD"[index]}` : "Stones";
		return dropDown(`pile${index}`, label, options, `${sizes[index] ?? ""}`);
	});
}

/** @param {Variant} variant @returns {Position} */
function chosenPosition(variant) {
	return {
		variant: valueIn("variant"),
		piles: times(variant.piles[1], (index) => Number(valueIn(`pile${index}`))).filter(Boolean),
		take: variant.take ? Number(valueIn("limit")) : null,
		goesFirst: valueIn("starter") === "first",
	};
}

/** @param {Position} position */
function inWords({ variant, piles, take, goesFirst }) {
	const limit = take ? ["take", take] : [];
	return [variant, ...piles, ...limit, goesFirst ? "first" : "second"].join(" ");
}

/** A player who has said Yes can still set up another game, until the rival's Yes begins the first. */
function tellOfRematch() {
	remark(`${state.view?.names?.[1]} said yes too, so your next game has begun.`);
}

/** @param {Purpose} purpose @param {Position} position */
function setUp(purpose, position) {
	const { variants } = connection.menu;
	const variant = variants.find(({ name }) => name === position.variant) ?? variants[0];
	/** @type {Options} */
	const starters = [
		["first", "Me"],
		["second", purpose.command === "/invite" ? "My friend" : "Nimatron"],
	];
	const limit = `${position.take ?? variant.usual_take}`;
	const choices = make(
		"div",
		{ class: "choices" },
		dropDown("variant", "Game", namesIn(variants), variant.name),
		dropDown("starter", "Who starts", starters, position.goesFirst ? "first" : "second"),
		...pileChoices(variant, position.piles),
		variant.take ? dropDown("limit", "Take at most", numberOptions(variant.take), limit) : "",
	);
	const begin = () => {
		const chosen = chosenPosition(variant);
		store("sessionStorage", purpose.command, JSON.stringify(chosen));
		say({ text: `${purpose.command} ${inWords(chosen)}` });
	};
	const buttons = [closingButton(purpose.label, begin)];
	const wasInDuel = state.view?.mode === "duel";
	const applies = () => !wasInDuel || can("invite");
	const body = [paragraph(purpose.about), choices];
	openDialog({ title: purpose.title, body, buttons, applies, outdated: tellOfRematch });
	// Another variant has other piles, so the dialog is drawn again.
	byId("variant").onchange = () => setUp(purpose, chosenPosition(variant));
}
