// The two download buttons of the teacher's view. The server writes each file, as `report` would.
// A plain link would not do, because it could neither send the key nor tell of a failure.

import { teacherKey } from "./board-key.js";
import { lessonName } from "./board-lessons.js";
import { requestFile, showTrouble } from "./board-request.js";
import { byId, fill, make } from "./dom.js";
import { recall, store } from "./storage.js";

/** @import {Contents} from "./standing" */

/** The browser has long begun to save the file by then. */
const KEEP_MS = 60_000;
/** What stands in a file's name in place of a lesson's date. */
const FILE_NAMES = new Map([
	["all", "all-lessons"],
	["left-out", "left-out"],
]);

const separator = /** @type {HTMLSelectElement} */ (byId("separator"));
separator.value = recall("localStorage", "separator") || ",";
separator.onchange = () => store("localStorage", "separator", separator.value);

/**
 * Has the buttons download the lesson that is picked, even if its rows have not come yet, and even if
 * a new lesson begins just before the press.
 * @param {string} tag @param {Contents} contents @param {string} chosen
 */
export function offerDownloads(tag, { lessons, left_out }, chosen) {
	byId("download").toggleAttribute("disabled", chosen === "left-out" ? !left_out : !lessons.length);
	byId("term").toggleAttribute("disabled", !lessons.length);
	if (!lessons.length && !left_out) return;
	const lesson = chosen || `${lessons[lessons.length - 1]?.began}`;
	const when = FILE_NAMES.get(lesson) ?? lessonName(Number(lesson)).slice(0, 10);
	byId("download").onclick = () => download("marks.csv", { class: tag, lesson }, `marks-${tag}-${when}.csv`);
	byId("term").onclick = () => download("term.csv", { class: tag }, `term-${tag}.csv`);
}

/** @param {string} path @param {Record<string, string>} choice @param {string} fileName */
async function download(path, choice, fileName) {
	fill("failure", "");
	const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
	const query = new URLSearchParams({ ...choice, separator: separator.value, zone });
	const file = await requestFile(`${path}?${query}`, teacherKey());
	if (file === "refused")
		return fill("failure", `The server does not know this device's time zone, ${zone}.`);
	if (typeof file === "string")
		return showTrouble("failure", "The server could not give the marks just now. Try again.");
	const href = URL.createObjectURL(file);
	make("a", { href, download: fileName }).click();
	setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
