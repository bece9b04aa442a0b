// Keeps one visit going over any number of sockets, and queues the player's lines for them.

import { here } from "./dom.js";
import { answerTo, arrive, enter, retryDelay } from "./entry.js";
import { memory } from "./memory.js";
import { refusalIn } from "./refusals.js";
import { REPLY_MS, Socket } from "./socket.js";

/** @import {ConnectionState, Line, Listener, Menu, Message, Trouble} from "./page" */

const URGENT_REPLY_MS = 4000;
const OUT_OF_REACH_MS = 30_000;

/**
 * The state after each of the server's goodbyes. After any other, the page comes back by itself.
 * @type {Record<string, ConnectionState>}
 */
const AFTER_GOODBYE = {
	done: "ended",
	quit: "ended",
	name_timeout: "asleep",
	idle_timeout: "paused",
	resumed: "paused",
	max_sessions: "refused",
	max_sessions_per_ip: "refused",
};

class Connection {
	/** @type {ConnectionState} */
	state = "connecting";
	/** @type {Trouble} */
	trouble = "";
	/** @type {Menu} */
	menu = { variants: [], opponents: [], keeps_games: true, welcome: [], changing_class: "" };
	/** main.js sets this before the first socket opens. */
	listener = /** @type {Listener} */ ({});
	/** @type {Socket | undefined} */
	#socket;
	/** @type {Line[]} The first may be on its way. */
	#queue = [];
	#isSending = false;
	#failures = 0;
	/** How many sockets in a row said nothing, although the page's files could be fetched. */
	#silentSockets = 0;
	#timer = 0;
	/** It runs from the loss of the server until the next sign of it. */
	#reachTimer = 0;
	#hasWaitedLong = false;

	/** Whether this device is online, and yet has been unable to reach the server for a long time. */
	get isOutOfReach() {
		return this.#hasWaitedLong && navigator.onLine;
	}

	/** Whether a line would be sent, now or in its turn. */
	get canSend() {
		return this.state === "open" || this.state === "asleep" || this.state === "ended";
	}

	get isReady() {
		return this.canSend && !this.#isSending;
	}

	/** Whether a new socket is still resuming the visit, or passing on the wishes. */
	get isEntering() {
		return this.state !== "open" && Boolean(this.#socket?.isGreeted);
	}

	/**
	 * Begins with a new socket, and drops any lines that were waiting.
	 * @param {Line} [otherVisit] A `/resume` to try first. The server takes one only before a name.
	 */
	restart(otherVisit) {
		this.#queue = [];
		this.#open("connecting", otherVisit);
	}

	/**
	 * Tells whether the line was taken. A name can wait for a socket. A move cannot, because the
	 * game may have changed by then.
	 * @param {Line} line
	 */
	send(line) {
		if (memory.code && !this.canSend) return false;
		this.#queue.push(line);
		if (this.state === "open") this.#sendQueue();
		else if (this.canSend) this.#open("connecting");
		return true;
	}

	/** The network or the player has come back, so this is no time for long waits. */
	hurry() {
		if (this.#socket?.isGreeted) this.#socket.probe(URGENT_REPLY_MS);
		else if (this.state === "connecting") this.#tryAgain();
	}

	/** @param {Message} [goodbye] */
	lose(goodbye) {
		const ending = goodbye?.ended ?? "";
		if (this.#socket) this.#silentSockets = this.#socket.isGreeted || goodbye ? 0 : this.#silentSockets + 1;
		if (this.#silentSockets > 1) this.trouble = "blocked";
		if (ending === "shutdown") this.trouble = "restart";

		// A move may have arrived although its answer did not, so it is never sent again.
		const mayHavePlayed = this.state === "open" && memory.code;
		const wasAnswered = goodbye?.answers && ending !== "name_timeout";
		if (mayHavePlayed || wasAnswered) this.#queue = [];

		// The time for a name can run out while a name or a code is on its way.
		const wasCutShort = ending === "name_timeout" && (this.isEntering || this.#queue.length > 0);
		this.#closeSocket();
		this.state = wasCutShort ? "connecting" : (AFTER_GOODBYE[ending] ?? "connecting");
		if (this.state === "connecting" || this.state === "refused") {
			this.#timer = setTimeout(() => this.#tryAgain(), retryDelay(this.#failures++));
		} else {
			this.#queue = [];
		}
		if (goodbye) this.#noteSignOfServer();
		if (this.state === "connecting") this.#noteLossOfServer();
		if (goodbye) this.listener.heard(goodbye);
		this.listener.changed();
	}

	/** @param {number} silentMs For how long the server has been out of reach already. */
	#noteLossOfServer(silentMs = 0) {
		// However long that is, a new socket gets a moment to prove that only the old one was dead.
		const wait = Math.max(OUT_OF_REACH_MS - silentMs, URGENT_REPLY_MS);
		this.#reachTimer ||= setTimeout(() => {
			this.#hasWaitedLong = true;
			this.listener.changed();
		}, wait);
	}

	#noteSignOfServer() {
		clearTimeout(this.#reachTimer);
		this.#reachTimer = 0;
		this.#hasWaitedLong = false;
	}

	/** @param {ConnectionState} state @param {Line} [otherVisit] */
	#open(state, otherVisit) {
		this.#closeSocket();
		this.state = state;
		const socket = new Socket({
			greeted: (introduction) => this.#enter(socket, introduction, otherVisit),
			heard: (message) => this.listener.heard(message),
			lost: (goodbye) => this.lose(goodbye),
			fellSilent: (ms) => {
				this.#noteLossOfServer(ms);
				this.lose();
			},
			outdated: (version) => this.#reloadFor(version),
		});
		this.#socket = socket;
		this.listener.changed();
	}

	/** @param {Socket} socket @param {Message} introduction @param {Line} [otherVisit] */
	async #enter(socket, introduction, otherVisit) {
		this.#noteSignOfServer();
		const hadVisit = Boolean(memory.code);
		this.menu = introduction.view?.menu ?? this.menu;
		await enter(socket, introduction, this.listener, otherVisit);
		// A line for a visit that is gone would be taken for a name.
		if (hadVisit && !memory.code) this.#queue = [];
		this.state = "open";
		this.trouble = "";
		this.#failures = 0;
		this.#sendQueue();
	}

	async #sendQueue() {
		const socket = this.#socket;
		if (!socket || this.#isSending) return;
		this.#isSending = true;
		while (this.#queue.length > 0) {
			const line = this.#queue[0];
			const hadName = Boolean(memory.code);
			this.listener.sent(line);
			const answer = await answerTo(socket, line);
			this.#queue.shift();
			if (!hadName && answer.view?.name) await arrive(socket, this.listener, answer, line);
			else this.listener.heard(answer, line);
			line.answered?.(refusalIn(answer));
		}
		this.#isSending = false;
		this.listener.changed();
	}

	/** Firefox delays a socket for up to a minute after failed ones, so a file is fetched first. */
	async #tryAgain() {
		this.#closeSocket();
		const deadline = setTimeout(() => this.lose(), REPLY_MS);
		this.#timer = deadline;
		const reply = await fetch(here("icon.svg"), { cache: "no-store" }).catch(() => undefined);
		const wasOvertaken = this.#timer !== deadline;
		if (wasOvertaken) return;
		if (reply?.ok) {
			this.#noteSignOfServer();
			return this.#open(this.state);
		}
		this.#silentSockets = 0;
		if (this.trouble === "blocked") this.trouble = "";
		this.lose();
	}

	/**
	 * Reloads only once for each version, since a cache may give the old page again.
	 * @param {number} version
	 */
	#reloadFor(version) {
		this.#closeSocket();
		if (history.state?.reloadedFor !== version) {
			history.replaceState({ reloadedFor: version }, "");
			return location.reload();
		}
		this.trouble = "outdated";
		this.lose();
	}

	#closeSocket() {
		clearTimeout(this.#timer);
		this.#timer = 0;
		this.#socket?.close();
		this.#socket = undefined;
		this.#isSending = false;
	}
}

export const connection = new Connection();
