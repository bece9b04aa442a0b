// The Download button of the teacher's view. The server writes the file, as `report --marks` would.
// A plain link would do, except that it could not tell the teacher of a failure.

import { requestMarks } from "./board-request.js";
import { byId, fill, make, valueIn } from "./dom.js";

/** The browser has long begun to save the file by then. */
const KEEP_MS = 60_000;

/** @param {URLSearchParams} query The board's choices. */
export function offerDownload(query) {
	byId("download").onclick = async () => {
		fill("failure", "");
		const file = await requestMarks(new URLSearchParams([...query, ["separator", valueIn("separator")]]));
		if (!(file instanceof Blob))
			return fill("failure", "The server could not give the marks just now. Try again.");
		const when = query.get("lessons") === "all" ? "all-lessons" : today();
		const href = URL.createObjectURL(file);
		make("a", { href, download: `marks-${byId("whose").textContent}-${when}.csv` }).click();
		setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
	};
}

/** Like 2026-09-07, where the teacher is. */
function today() {
	const now = new Date();
	return [now.getFullYear(), now.getMonth() + 1, now.getDate()]
		.map((it) => `${it}`.padStart(2, "0"))
		.join("-");
}
