// What outlives a reload: this tab's visit, the browser's last visit, and wishes not yet sent.

/** @import {View} from "./protocol" */

/** What a link may ask for, in order. Each is a command's word. */
const WISHES = ["class", "variant", "opponent", "practice", "join"];

/**
 * Reads a value, after writing it if one is given. A browser may forbid both.
 * @param {"sessionStorage" | "localStorage"} kind @param {string} key @param {unknown} [value]
 */
function stored(kind, key, value) {
	try {
		if (value !== undefined) window[kind].setItem(location.pathname + key, String(value));
		return window[kind].getItem(location.pathname + key) ?? "";
	} catch {
		return "";
	}
}

const wishes = new URLSearchParams(stored("sessionStorage", "wishes"));

export const memory = {
	code: stored("sessionStorage", "code"),

	/** The visit that was last played in any tab. */
	last() {
		const last = new URLSearchParams(stored("localStorage", "last"));
		return last.get("code") ? Object.fromEntries(last) : undefined;
	},

	/** @param {string} code */
	use(code) {
		this.code = code;
		stored("sessionStorage", "code", code);
	},

	/** @param {View} view */
	keep({ code, name, class: tag, next }) {
		if (!code || !name) return;
		this.use(code);
		stored("localStorage", "last", new URLSearchParams({ code, name, class: tag ?? "", ...next }));
	},

	/** Forgets a visit. The next player stays in its class, with its picks. @param {Record<string, string>} [visit] */
	forget(visit) {
		for (const word of visit?.class ? ["class", "variant", "opponent"] : []) {
			if (!wishes.has(word)) wish(word, visit?.[word] ?? "");
		}
		if (this.last()?.code === (visit?.code ?? this.code)) stored("localStorage", "last", "");
		this.use("");
	},
};

/** @param {string} word */
export const wished = (word) => wishes.get(word) ?? "";

/** Keeps a command until there is a name. An empty value withdraws it. @param {string} word @param {string} value */
export function wish(word, value) {
	// A control character could end or erase the line, and so let a link give any command.
	const text = value
		.slice(0, 100)
		.replace(/[^ -~\xa0-\uffff]/g, " ")
		.trim();
	text ? wishes.set(word, text) : wishes.delete(word);
	stored("sessionStorage", "wishes", wishes);
}

/** The commands for the wishes that `view` does not meet. Once it has a name, they are spent. @param {View} view */
export function wishedCommands(view) {
	/** @type {Record<string, string | null>} */
	const met = { ...view.next, class: view.class };
	const due = WISHES.filter((word) => wished(word) && (view.name || word in view.next));
	const unmet = due.filter((word) => wished(word).toLowerCase() !== met[word]?.toLowerCase());
	const commands = unmet.map((word) => `/${word} ${wished(word)}`);
	if (view.name) for (const word of due) wish(word, "");
	return commands;
}

/** Takes a link's wishes out of the address, so that a reload does not repeat them. */
export function readLink() {
	const link = new URLSearchParams(location.search);
	for (const word of WISHES) if (link.has(word)) wish(word, link.get(word) ?? "");
	// A link to another class may be for the next person, so the page asks.
	const [last, tag] = [memory.last(), link.get("class")?.toUpperCase()];
	if (tag && last?.class && last.class !== tag && last.code === memory.code) memory.use("");
	if (location.search) history.replaceState(history.state, "", document.URL.split("?")[0]);
}
