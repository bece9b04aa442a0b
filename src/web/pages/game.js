// What the server has said about the game so far. Nothing here is worked out from rules.

/** @import {Line, Prompt, Side, Take} from "./lines.js" */

export class Game {
	name = "";
	score = [0, 0];
	playing = { variant: "", opponent: "" };
	/** @type {Partial<Game["playing"]>} Picked in mid-game, for the next one. */
	next = {};
	/** @type {Prompt | undefined} */
	prompt;
	/** @type {Partial<Record<Side, number[]>>} */
	dice = {};
	/** @type {Side | undefined} */
	starter;
	/** @type {Side | undefined} */
	winner;
	/** @type {number[]} */
	piles = [];
	/** @type {number[]} The piles as first seen, so that the table keeps its size. */
	places = [];
	/** @type {Take[]} The player's last take, and Nimatron's since. */
	takes = [];

	/** @param {Line} line */
	hear(line) {
		switch (line.kind) {
			case "welcome":
				this.#setOut([]);
				this.dice = {};
				this.next = {};
				this.name = line.name;
				break;
			case "back":
				this.dice = {};
				this.name = line.name;
				break;
			case "roll":
				this.dice[line.side] = line.dice;
				break;
			case "starts":
				this.starter = line.side;
				break;
			case "piles":
				if (String(line.piles) !== String(this.piles)) this.#setOut(line.piles);
				break;
			case "take":
				this.takes = line.side === "you" ? [line] : [...this.takes, line];
				if (line.side === "you") this.dice = {};
				this.piles = line.piles;
				break;
			case "won":
				this.winner = line.side;
				break;
			case "score":
				this.score = line.score;
				break;
			case "playing":
				this.playing = { variant: line.variant, opponent: line.opponent };
		}
	}

	/** @param {Prompt} prompt */
	ask(prompt) {
		this.prompt = prompt;
		const between = prompt.kind === "name" || prompt.kind === "replay";
		if (between) this.next = {};
		// A game may have ended or begun while the connection was down.
		if (prompt.kind === "pile" || (between && !this.winner)) this.#setOut([]);
	}

	/** @param {number[]} piles */
	#setOut(piles) {
		this.piles = this.places = piles;
		this.takes = [];
		this.winner = undefined;
	}
}
