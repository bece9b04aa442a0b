// The teacher's key: asking for it, keeping it, and forgetting it.

import { requestSheet, showTrouble } from "./board-request.js";
import { byId, fill } from "./dom.js";
import { recall, store } from "./storage.js";

const WRONG = "That is not this server's key. Check it against what the command prints.";

const field = /** @type {HTMLInputElement} */ (byId("key"));
const onDevice = /** @type {HTMLInputElement} */ (byId("keep"));

/** Empty if the board has none. */
export const teacherKey = () => recall("sessionStorage", "tab-key") || recall("localStorage", "device-key");

/** @param {string} why What the form is to say. */
export function forgetKey(why) {
	store("sessionStorage", "tab-key", "");
	store("localStorage", "device-key", "");
	fill("refusal", why);
}

/** @param {URLSearchParams} query The board's choices. @param {() => void} keyChanged */
export function offerKey(query, keyChanged) {
	byId("unlock").onsubmit = async (event) => {
		event.preventDefault();
		fill("refusal", "");
		// A header takes only ASCII, and only the letters and digits count.
		const key = field.value.normalize("NFKC").replace(/[^a-z\d]/gi, "");
		const sheet = await requestSheet(query, key);
		if (typeof sheet === "string") {
			field.select();
			if (sheet === "locked") fill("refusal", WRONG);
			else showTrouble("refusal", "The server cannot check the key just now. Try again.");
			return;
		}
		if (onDevice.checked) store("localStorage", "device-key", key);
		else store("sessionStorage", "tab-key", key);
		/** @type {HTMLFormElement} */ (byId("unlock")).reset();
		keyChanged();
	};
	const lock = () => {
		forgetKey("");
		keyChanged();
	};
	byId("lock").onclick = () => {
		lock();
		field.focus();
		// Other tabs keep the key for themselves, and learn of this by a change in the storage.
		store("localStorage", "locked-at", `${Date.now()}`);
	};
	addEventListener("storage", (event) => event.key?.endsWith("locked-at") && lock());
}
