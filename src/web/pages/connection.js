// Keeps one visit going over any number of sockets, and pairs each reply with its request.

import { Reader } from "./lines.js";
import { memory } from "./memory.js";

/**
 * @import {Line, Turn} from "./lines.js"
 * @typedef {{text: string, quiet?: boolean, onReply?: (lines: Line[]) => void}} Request
 * @typedef {"connecting" | "open" | "refused" | "ended" | "paused"} State
 * @typedef {object} Listener
 * @property {(turn: Turn, request?: Request) => void} turn
 * @property {(gone: boolean) => void} fresh A new introduction follows.
 * @property {(lastWords: Line[]) => void} closed
 */

const NAME_TIMEOUT = 4002;
/** @type {Record<number, State>} After any other close code, the page comes back by itself. */
const CLOSED = {
	1000: "ended",
	4000: "ended",
	[NAME_TIMEOUT]: "ended",
	4003: "paused",
	4004: "paused",
	1013: "refused",
	4006: "refused",
};
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
const REPLY_MS = 10_000;
/** A crowd's names and resumes may have to wait their turn. */
const ENTRY_MS = 60_000;

export class Connection {
	/** @type {State} */
	state = "connecting";
	#code = memory.get("code");
	#listener;
	/** @type {WebSocket | undefined} */
	#socket;
	/** @type {Request[]} Only the first has been sent. None outlives its socket, so none goes twice. */
	#requests = [];
	#named = false;
	#failures = 0;
	#timer = 0;

	/** @param {Listener} listener */
	constructor(listener) {
		this.#listener = listener;
	}

	get ready() {
		return this.state === "open" && this.#requests.length === 0;
	}

	open() {
		this.#drop("connecting");
		const address = new URL("ws", location.href);
		address.protocol = address.protocol.replace("http", "ws");
		const socket = new WebSocket(address);
		const reader = new Reader();
		/** @type {Turn | undefined} */
		let introduction;
		let latestCode = "";
		socket.onmessage = ({ data }) => {
			for (const turn of reader.read(data)) {
				for (const line of turn.lines) if (line.kind === "code") latestCode = line.code;
				// An introduction's code is worth nothing until a name has taken it.
				this.#named = reader.name !== "";
				if (this.#named) this.#keep(latestCode);
				if (this.state === "open") this.#deliver(turn);
				else this.#enter(turn, introduction);
				introduction ??= turn;
			}
		};
		socket.onclose = ({ code }) => {
			// A resume that has outlasted the time for a name is still worth trying.
			const state = code === NAME_TIMEOUT && this.#code ? undefined : CLOSED[code];
			this.#lost(state ?? "connecting", reader.lines);
		};
		this.#socket = socket;
		this.#expect(REPLY_MS);
	}

	startAfresh() {
		this.#keep("");
		this.open();
	}

	/** Cuts a wait short, when the network or the player has come back. */
	hurry() {
		if (this.state === "connecting" && !this.#socket) this.open();
	}

	/** @param {Request} request */
	send(request) {
		if (this.state === "open" && this.#requests.push(request) === 1) this.#transmit(request.text);
	}

	/** @param {Turn} turn @param {Turn} [introduction] */
	#enter(turn, introduction) {
		const resume = () => this.#transmit(`/resume ${this.#code}`);
		const gone = turn.lines.some((it) => it.text.startsWith("That is invalid: no such code"));
		if (this.#code && !this.#named && !gone) {
			// Any other reply to a code means that the server's disk is busy.
			return introduction ? this.#retry(resume) : resume();
		}
		this.state = "open";
		this.#failures = 0;
		if (this.#named) return this.#deliver(turn);
		this.#keep("");
		this.#listener.fresh(gone);
		this.#deliver(introduction ?? turn);
	}

	/** @param {Turn} turn */
	#deliver(turn) {
		// The last call repeats the prompt, and may cross an answer that is on its way.
		if (turn.lines.some((it) => it.kind === "lastCall")) return this.#listener.turn(turn);
		clearTimeout(this.#timer);
		const request = this.#requests.shift();
		if (this.#requests[0]) this.#transmit(this.#requests[0].text);
		this.#listener.turn(turn, request);
	}

	/** @param {string} text */
	#transmit(text) {
		this.#socket?.send(`${text}\n`);
		this.#expect(this.#named ? REPLY_MS : ENTRY_MS);
	}

	/** A dead network closes nothing, so silence has to count. @param {number} ms */
	#expect(ms) {
		this.#after(ms, () => this.#lost("connecting", []));
	}

	/** @param {State} state @param {Line[]} lastWords */
	#lost(state, lastWords) {
		this.#drop(state);
		if (state === "ended") this.#keep("");
		else if (state !== "paused") this.#retry(() => this.open());
		this.#listener.closed(lastWords);
	}

	/** @param {State} state */
	#drop(state) {
		clearTimeout(this.#timer);
		if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
		this.#socket?.close();
		this.#socket = undefined;
		this.#requests = [];
		this.state = state;
	}

	/** The jitter keeps a whole class from coming back at once. @param {() => void} action */
	#retry(action) {
		const most = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
		this.#after((most * (1 + Math.random())) / 2, action);
	}

	/** @param {number} ms @param {() => void} action */
	#after(ms, action) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(action, ms);
	}

	/** @param {string} code */
	#keep(code) {
		this.#code = code;
		memory.set("code", code);
	}
}
