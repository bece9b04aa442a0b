// The teacher's key: asking for it, keeping it, and forgetting it.
//
// Students use the same computer, so the browser must have no copy to give back. It would restore
// `sessionStorage` with a closed tab, and offer to save what is typed in a password field.

import { requestClasses, showTrouble } from "./board-request.js";
import { byId, fill, valueIn } from "./dom.js";
import { recall, store } from "./storage.js";

const WRONG =
	"That is not this server's key. Check it against what nimatron key prints. " +
	"If the server has a --state-dir, that command needs the same --state-dir.";

const onDevice = /** @type {HTMLInputElement} */ (byId("keep"));
const emptyField = byId("key").cloneNode();

let keyInMemory = "";
/** A key that is still being checked when the board is locked must not open it again. */
let timesLocked = 0;
let keyChanged = () => {};

/** Empty if the board has none. */
export const teacherKey = () => recall("localStorage", "device-key") || keyInMemory;

/** @param {() => void} listener Told whenever the key may have come or gone. */
export function offerKey(listener) {
	keyChanged = listener;
	byId("unlock").onsubmit = (event) => {
		event.preventDefault();
		checkKey();
	};
	byId("lock").onclick = () => {
		forgetKey("");
		byId("key").focus();
		// Other tabs learn of this by the change in the storage.
		store("localStorage", "locked-at", `${Date.now()}`);
	};
	addEventListener("storage", (event) => event.key?.endsWith("locked-at") && lockThisTab());
	// The browser may keep a page that has been left, memory and all, and show it again on Back. Such
	// a page hears of no Lock meanwhile.
	addEventListener("pagehide", lockThisTab);
	addEventListener("pageshow", (event) => event.persisted && lockThisTab());
}

/** For when the server refuses a key that it had taken. @param {string} [consequence] */
export function forgetReplacedKey(consequence = "") {
	forgetKey(`The key has been replaced. Give the new one. ${consequence}`);
}

/** @param {string} why What the form is to say. */
function forgetKey(why) {
	store("localStorage", "device-key", "");
	lockThisTab();
	fill("refusal", why);
}

function lockThisTab() {
	keyInMemory = "";
	timesLocked += 1;
	emptyTheForm();
	keyChanged();
}

async function checkKey() {
	fill("refusal", "");
	// A header takes only ASCII, and only the letters and digits count.
	const key = valueIn("key")
		.normalize("NFKC")
		.replace(/[^a-z\d]/gi, "");
	const timesLockedBefore = timesLocked;
	const answer = await requestClasses(key);
	if (timesLocked !== timesLockedBefore) return;
	if (typeof answer === "string") {
		/** @type {HTMLInputElement} */ (byId("key")).select();
		if (answer === "locked") fill("refusal", WRONG);
		else showTrouble("refusal", "The server cannot check the key just now. Try again.");
		return;
	}
	if (onDevice.checked) store("localStorage", "device-key", key);
	else keyInMemory = key;
	emptyTheForm();
	keyChanged();
}

function emptyTheForm() {
	// A field that is only emptied keeps its undo history, and so the key.
	byId("key").replaceWith(emptyField.cloneNode());
	onDevice.checked = false;
}
