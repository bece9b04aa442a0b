// Reads the server's fixed lines. All other wording is only text.

/**
 * @typedef {"you" | "nimatron"} Side
 * @typedef {{kind: "take", side: Side, count: number, from: string, piles: number[]}} Take
 * @typedef {Take
 *   | {kind: "welcome" | "back", name: string}
 *   | {kind: "code", code: string}
 *   | {kind: "roll", side: Side, dice: number[]}
 *   | {kind: "starts" | "won", side: Side}
 *   | {kind: "piles", piles: number[]}
 *   | {kind: "score", score: number[]}
 *   | {kind: "playing", variant: string, opponent: string}
 *   | {kind: "picture" | "invalid" | "lastCall" | "text"}} Fact
 * @typedef {Fact & {text: string}} Line
 * @typedef {{kind: string, text: string, range: number[]}} Prompt
 * @typedef {{lines: Line[], prompt: Prompt}} Turn
 */

const PROMPTS = Object.entries({
	name: /^What is your name\? $/,
	pile: /^How many stones in the pile\? \(\d+-\d+\): $/,
	take: /^How many stones do you take\? \([\d-]+\): $/,
	move: /^Your move\? \(like A2\): $/,
	moveOrBoth: /^Your move\? \(like A2 or AB2\): $/,
	replay: /^One more game\? \(Y\/N\): $/,
});

// biome-ignore lint/suspicious/noControlCharactersInRegex: `/color on` sends escapes.
const COLOR = /\x1b\[\d*m/g;

/** @param {string} text */
const numbers = (text) => (text.match(/\d+/g) ?? []).map(Number);

/** @type {[RegExp, (parts: string[], side: Side) => Fact][]} What follows a player's name. */
const DEEDS = [
	[/^rolls (\d and \d), for \d+\.$/, ([dice], side) => ({ kind: "roll", side, dice: numbers(dice) })],
	[/^goes first\.$/, (_, side) => ({ kind: "starts", side })],
	[/^(puts \d+ stones in the pile|sets out .+)\.$/, ([it]) => ({ kind: "piles", piles: numbers(it) })],
	[
		/^takes (\d+) stones?(?: from (\w+))?, leaving (.+)\.$/,
		([count, from = "", left], side) => ({ kind: "take", side, count: +count, from, piles: numbers(left) }),
	],
];

/** @type {[RegExp, (parts: string[]) => Fact][]} */
const OTHERS = [
	[/^Welcome (.+) to the game of Taking Stones\.$/, ([name]) => ({ kind: "welcome", name })],
	[/^Welcome back, (.+)\.$/, ([name]) => ({ kind: "back", name })],
	[/^To continue later, reconnect and type: \/resume (.+)$/, ([code]) => ({ kind: "code", code })],
	[/^Congratulations, (Nimatron!)?/, ([lost]) => ({ kind: "won", side: lost ? "nimatron" : "you" })],
	[/^Score: .+ (\d+), Nimatron (\d+)$/, (score) => ({ kind: "score", score: score.map(Number) })],
	[/^Playing: (\w+) against (\w+)$/, ([variant, opponent]) => ({ kind: "playing", variant, opponent })],
	[/^Stones left: (.+)$/, ([left]) => ({ kind: "piles", piles: numbers(left) })],
	[/^( {2}([A-Z]:|o)[o ]*|=+)$/, () => ({ kind: "picture" })],
	[/^That is invalid:/, () => ({ kind: "invalid" })],
	[/^The server is shutting down\. You have .+ to finish this game\.$/, () => ({ kind: "lastCall" })],
];

/** Cuts one socket's text into turns, wherever its messages happen to end. */
export class Reader {
	name = "";
	/** @type {Line[]} The lines since the last prompt. */
	lines = [];
	#rest = "";

	/** @param {string} message @returns {Generator<Turn>} */
	*read(message) {
		const pieces = (this.#rest + message).replace(COLOR, "").split("\r\n");
		for (const [index, text] of pieces.entries()) {
			const kind = PROMPTS.find(([, pattern]) => pattern.test(text))?.[0];
			this.#rest = kind ? "" : text;
			if (kind) {
				yield { lines: this.lines.splice(0), prompt: { kind, text, range: numbers(text) } };
			} else if (text && index < pieces.length - 1) {
				const fact = this.#understand(text);
				if ("name" in fact) this.name = fact.name;
				this.lines.push({ ...fact, text });
			}
		}
	}

	/** @param {string} text @returns {Fact} */
	#understand(text) {
		// Deeds come first, because a name can look like the start of any other line.
		for (const name of [this.name, "Nimatron"].filter((it) => text.startsWith(`${it} `))) {
			for (const [pattern, fact] of DEEDS) {
				const match = pattern.exec(text.slice(name.length + 1));
				if (match) return fact(match.slice(1), name === this.name ? "you" : "nimatron");
			}
		}
		for (const [pattern, fact] of OTHERS) {
			const match = pattern.exec(text);
			if (match) return fact(match.slice(1));
		}
		return { kind: "text" };
	}
}
