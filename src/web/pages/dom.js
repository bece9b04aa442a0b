// Finds and makes elements, for both pages. Strings only ever become text.

/** @param {string} id */
export function byId(id) {
	const element = document.getElementById(id);
	if (!element) throw new Error(`The page has no #${id}.`);
	return element;
}

/** @param {string} id */
export const valueIn = (id) => /** @type {HTMLInputElement} */ (byId(id)).value;

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
export function make(tag, attributes, ...children) {
	const element = document.createElement(tag);
	for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
	element.append(...children);
	return element;
}

/** @param {string} id @param {string} label @param {import("./page").Options} options @param {string} chosen */
export function dropDown(id, label, options, chosen) {
	const items = options.map(([value, text]) =>
		make("option", value === chosen ? { value, selected: "" } : { value }, text),
	);
	return make("label", {}, label, make("select", { id }, ...items));
}

/** @template T @param {number} count @param {(index: number) => T} item */
export const times = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** An address beside this page. It leaves out any login, which `fetch` would refuse. @param {string} path */
export const here = (path) => new URL(path, location.origin + location.pathname);

/** Whether the page was opened by a name like `localhost`, which means another machine to anybody else. */
export const isPrivateAddress = () =>
	/^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** Withdraws the notice that the page is loading, unless `loading.js` has found something wrong. */
export function started() {
	if (!document.documentElement.dataset.trouble) byId("unstarted").remove();
}

/** @type {Map<string, string>} */
const drawnFrom = new Map();

/**
 * Refills an element only if `data` has changed, so that focus and animations are left alone.
 * @param {string} id @param {unknown} data @param {() => (Node | string)[]} children
 */
export function fill(id, data, children = () => [String(data)]) {
	const key = JSON.stringify(data) ?? "";
	if (drawnFrom.get(id) !== key) byId(id).replaceChildren(...children());
	drawnFrom.set(id, key);
}
