// The browser's storage, for both pages. Each page's keys begin with its own path.

/** @import {Shelf} from "./page" */

/** @type {Map<string, string>} Stands in for the storage where a browser forbids it. */
const unstored = new Map();

/** @param {Shelf} shelf @param {string} key */
export function recall(shelf, key) {
	try {
		return unstored.get(key) ?? window[shelf].getItem(location.pathname + key) ?? "";
	} catch {
		return "";
	}
}

/** @param {Shelf} shelf @param {string} key @param {string} value */
export function store(shelf, key, value) {
	try {
		window[shelf].setItem(location.pathname + key, value);
	} catch {
		unstored.set(key, value);
	}
}
