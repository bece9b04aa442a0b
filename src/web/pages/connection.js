// Keeps one visit going over any number of sockets.

import { here } from "./dom.js";
import { memory } from "./memory.js";

/**
 * @import {Menu, Message} from "./protocol"
 * @typedef {"connecting" | "open" | "refused" | "asleep" | "ended" | "paused"} State
 * @typedef {object} Listener
 * @property {(message: Message, asked: boolean) => void} heard
 * @property {(gone: boolean) => void} fresh A new introduction follows.
 * @property {(line: string) => void} sent
 * @property {() => void} changed
 */

const VERSION = 1;
/** @type {Record<string, State>} After any other ending, the page comes back by itself. */
const ENDINGS = {
	done: "ended",
	quit: "ended",
	name_timeout: "asleep",
	idle_timeout: "paused",
	resumed: "paused",
	max_sessions: "refused",
	max_sessions_per_ip: "refused",
};
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
const REPLY_MS = 10_000;
/** A crowd's names and codes may have to wait their turn. */
const ENTRY_MS = 60_000;

export class Connection {
	/** @type {State} A line that is sent while it is asleep or ended opens it again. */
	state = "connecting";
	/** @type {"" | "restart" | "blocked" | "outdated"} Why it is still connecting, if that is known. */
	trouble = "";
	/** @type {Menu} */
	menu = { variants: [], opponents: [] };
	#listener;
	/** @type {WebSocket | undefined} */
	#socket;
	/** @type {Message | undefined} */
	#introduction;
	/** Lines that this socket has not answered yet. They end with it, so no move goes twice. */
	#owed = 0;
	/** A line for the next socket. */
	#held = "";
	#failures = 0;
	/** Sockets in a row that said nothing although the page's files could be had. */
	#silent = 0;
	#timer = 0;

	/** @param {Listener} listener */
	constructor(listener) {
		this.#listener = listener;
	}

	get ready() {
		return this.state === "open" ? !this.#owed : this.state === "asleep" || this.state === "ended";
	}

	/** @param {State} [state] */
	open(state = "connecting") {
		this.#drop(state);
		this.#socket = new WebSocket(here("ws").href.replace("http", "ws"), "nimatron.page");
		this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
		this.#socket.onclose = () => this.lose();
		this.#expect(REPLY_MS);
		this.#listener.changed();
	}

	startAfresh() {
		this.#held = "";
		this.open();
	}

	/** Tells whether it was taken. @param {string} line */
	send(line) {
		if (this.state === "open") {
			// The time for a name may run out while it is on its way.
			if (!memory.code && !line.startsWith("/")) this.#held = line;
			this.#transmit(line);
			this.#listener.sent(line);
			return true;
		}
		if (memory.code && !this.ready) return false;
		this.#held = line;
		if (this.ready) this.open();
		return true;
	}

	/** Gives the socket up. @param {string} [ending] The server's reason. */
	lose(ending = "") {
		if (this.#socket) this.#silent = this.#introduction || ending ? 0 : this.#silent + 1;
		if (this.#silent > 1) this.trouble = "blocked";
		if (ending === "shutdown") this.trouble = "restart";
		// A resume or a name that has outlasted the time for a name is still worth trying.
		const busy = ending === "name_timeout" && (memory.code || this.#held);
		this.#drop((!busy && ENDINGS[ending]) || "connecting");
		if (this.state === "connecting" || this.state === "refused") this.#retry(() => this.#probe());
		else this.#held = "";
		this.#listener.changed();
	}

	/** Cuts a wait short, when the network or the player has come back. */
	hurry() {
		if (this.state === "connecting" && !this.#socket) this.#probe();
	}

	/** Firefox delays a socket for up to a minute after failed ones, so a file is tried first. */
	async #probe() {
		const timer = this.#expect(REPLY_MS);
		const reply = await fetch(here("icon.svg"), { cache: "no-store" }).catch(() => undefined);
		if (timer !== this.#timer) return;
		if (reply?.ok) return this.open(this.state);
		this.#silent = 0;
		if (this.trouble === "blocked") this.trouble = "";
		this.lose();
	}

	/** @param {Message} message */
	#receive(message) {
		const { version, view, ended } = message;
		if (version !== VERSION) return this.#update(version);
		const asked = this.#owed > 0;
		if (view) {
			this.#owed = Math.max(this.#owed - 1, 0);
			if (!this.#owed) clearTimeout(this.#timer);
			memory.keep(view);
		}
		if (ended) {
			this.lose(ended);
		} else if (this.state !== "open") {
			return view && this.#enter(message);
		} else if (!this.#owed || memory.code) {
			this.#held = "";
		}
		this.#listener.heard(message, asked);
	}

	/** Resumes the visit if there is one, and only then tells the listener. @param {Message} message */
	#enter(message) {
		const [named, gone] = [message.view?.name, message.reply?.why === "no_such_code"];
		const resume = () => this.#transmit(`/resume ${memory.code}`);
		this.#introduction ??= message;
		this.menu = message.view?.menu ?? this.menu;
		// A reply that is neither of these means that the server's disk is busy.
		if (memory.code && !named && !gone) return message.reply ? this.#retry(resume) : resume();
		const held = gone ? "" : this.#held;
		[this.state, this.trouble, this.#failures, this.#held] = ["open", "", 0, ""];
		if (!named) this.#listener.fresh(gone);
		this.#listener.heard(named ? message : this.#introduction, false);
		if (held) this.send(held);
	}

	/** Reloads once for a version. If a cache gives the old page again, it says so. @param {number} version */
	#update(version) {
		this.#drop("connecting");
		if (history.state !== version) {
			history.replaceState(version, "");
			return location.reload();
		}
		this.trouble = "outdated";
		this.lose();
	}

	/** @param {string} line */
	#transmit(line) {
		this.#socket?.send(`${line}\n`);
		this.#owed++;
		this.#expect(!memory.code || /^\/(resume|name|join|invite|class)/.test(line) ? ENTRY_MS : REPLY_MS);
	}

	/** @param {State} state */
	#drop(state) {
		this.#after(0, () => {});
		if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
		this.#socket?.close();
		this.#socket = this.#introduction = undefined;
		this.#owed = 0;
		this.state = state;
	}

	/** A dead network closes nothing, so silence has to count. @param {number} ms */
	#expect(ms) {
		return this.#after(ms, () => this.lose());
	}

	/** The jitter keeps a whole class from coming back at once. @param {() => void} action */
	#retry(action) {
		const most = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
		this.#after((most * (1 + Math.random())) / 2, action);
	}

	/** There is one timer, and this replaces it. @param {number} ms @param {() => void} action */
	#after(ms, action) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(action, ms);
		return this.#timer;
	}
}
