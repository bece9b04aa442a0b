// The one dialog, and the pause that keeps a second tap off whatever the first one brought up.
// Safari 15.0 has no <dialog>.

import { byId, make } from "./dom.js";

/** Longer than a double tap. */
const REST_MS = 500;
const [shade, dialog] = [byId("shade"), byId("dialog")];
/** @type {Element | null} */
let opener = null;

export const modal = {
	/** Which dialog is open, if any. */
	name: "",
	resting: 0,
	changed() {},

	/** @param {string} name @param {string} title @param {(Node | string)[]} body @param {Node[]} buttons */
	open(name, title, body, ...buttons) {
		if (!this.name) opener = document.activeElement;
		const focused = this.name === name && document.activeElement?.id;
		this.name = dialog.dataset.name = name;
		const last = button(buttons.length ? "Cancel" : "Close", () => this.close(), { id: "close" });
		const footer = make("div", { id: "footer" }, ...buttons, last);
		dialog.replaceChildren(make("h2", { id: "title" }, title), ...body, footer);
		shade.hidden = false;
		((focused && document.getElementById(focused)) || dialog).focus();
		this.rest();
	},

	close() {
		if (!this.name) return;
		this.name = "";
		shade.hidden = true;
		dialog.replaceChildren();
		if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
		this.rest();
	},

	rest() {
		clearTimeout(this.resting);
		this.resting = setTimeout(() => {
			this.resting = 0;
			this.changed();
		}, REST_MS);
		this.changed();
	},
};

/** @param {Node | string} label @param {() => void} action @param {Record<string, string>} [attributes] */
export function button(label, action, attributes = {}) {
	const element = make("button", { type: "button", ...attributes }, label);
	element.onclick = action;
	return element;
}

/** A key's click has no `detail`. @param {MouseEvent} event */
function swallow(event) {
	if (!modal.resting || !event.detail) return;
	event.preventDefault();
	event.stopPropagation();
}
addEventListener("mousedown", swallow, true);
addEventListener("click", swallow, true);
shade.addEventListener("click", ({ target }) => target === shade && modal.close());

addEventListener("keydown", (event) => {
	if (!modal.name) return;
	if (event.key === "Escape") modal.close();
	if (event.key !== "Tab") return;
	const stops = [...dialog.querySelectorAll("button, input, select")].filter((it) => it.clientWidth);
	if (event.shiftKey) stops.reverse();
	const at = stops.indexOf(document.activeElement ?? dialog);
	const next = stops[(at + 1) % stops.length];
	if (next instanceof HTMLElement) next.focus();
	event.preventDefault();
});
