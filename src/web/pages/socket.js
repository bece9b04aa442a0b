// One WebSocket to the server. It carries one line at a time, and notices when it has gone dead.
// A dead network closes nothing, so silence has to count as a loss.

import { here } from "./dom.js";

/** @import {Message, Prefix, SocketOwner} from "./page" */

const VERSION = 2;
/** After this long without a message, the page asks whether the server is still there. */
const QUIET_MS = 20_000;
export const REPLY_MS = 10_000;
/** In a crowd, the server makes names and codes wait their turn. */
const CROWDED_REPLY_MS = 60_000;
const MAY_WAIT_ITS_TURN = /^([^/]|\/(resume|name|join|invite|class))/;

export class Socket {
	isGreeted = false;
	#owner;
	#webSocket = new WebSocket(here("ws").href.replace("http", "ws"), "nimatron.page");
	/** @type {((answer: Message) => void) | undefined} Set while a line waits for its answer. */
	#deliverAnswer;
	#timer = 0;
	/** For how long the timers have run since the last message. */
	#silentMs = 0;

	/** @param {SocketOwner} owner */
	constructor(owner) {
		this.#owner = owner;
		this.#webSocket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
		this.#webSocket.onclose = () => owner.lost();
		this.#expectWithin(REPLY_MS);
	}

	/**
	 * Sends a line, and gives its answer. If the socket is lost first, the promise never settles,
	 * so whatever was to follow the answer is simply not done.
	 * @param {string} text @param {Prefix} [prefix] @returns {Promise<Message>}
	 */
	ask(text, prefix) {
		return new Promise((resolve) => {
			if (this.#webSocket.readyState !== WebSocket.OPEN) return;
			this.#deliverAnswer = resolve;
			this.#webSocket.send(`@${prefix ?? ""} ${text}\n`);
			const mayWait = typeof prefix !== "number" && MAY_WAIT_ITS_TURN.test(text);
			this.#expectWithin(mayWait ? CROWDED_REPLY_MS : REPLY_MS);
		});
	}

	close() {
		clearTimeout(this.#timer);
		this.#webSocket.onmessage = null;
		this.#webSocket.onclose = null;
		this.#webSocket.close();
	}

	/** @param {Message} message */
	#receive(message) {
		this.#silentMs = 0;
		if (message.version !== VERSION) return this.#owner.outdated(message.version);
		if (message.ended) return this.#owner.lost(message);
		const deliver = message.answers && message.view ? this.#deliverAnswer : undefined;
		if (deliver) this.#deliverAnswer = undefined;

		if (!this.#deliverAnswer) this.#expectWithin(QUIET_MS, () => this.probe(REPLY_MS));
		else if (message.replies.some(({ to }) => to === "slowed")) this.#expectWithin(CROWDED_REPLY_MS);

		if (deliver) return deliver(message);
		if (this.isGreeted) return this.#owner.heard(message);
		if (!message.view) return;
		this.isGreeted = true;
		this.#owner.greeted(message);
	}

	/**
	 * Tests the socket by an empty message, which the server answers at once, or by a line on its way.
	 * @param {number} ms
	 */
	probe(ms) {
		if (!this.#deliverAnswer) this.#webSocket.send("");
		this.#expectWithin(ms);
	}

	/** The socket has one timer, and this replaces it. @param {number} ms */
	#expectWithin(ms, otherwise = () => this.#owner.fellSilent(this.#silentMs)) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(() => {
			this.#silentMs += ms;
			otherwise();
		}, ms);
	}
}
