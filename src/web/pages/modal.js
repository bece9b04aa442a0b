// The one dialog: opening it, and closing it by a button, Escape, a tap outside or the browser's Back.
// It is not a <dialog>, because Safari 15.0 has none.

import { connection } from "./connection.js";
import { byId, make } from "./dom.js";
import { pause, SURPRISE_MS, WHOLE_PAGE } from "./pause.js";
import { redraw } from "./state.js";

/** @import {Dialog} from "./page" */

/** The attribute of a control that needs the server. It is disabled while there is no connection. */
export const SENDS = { "data-sends": "" };
export const MAIN = { id: "confirm", class: "main" };

/** A step back takes a moment. If it has not come by then, the browser had nowhere to step back to. */
const STEP_BACK_MS = 2000;
/** Less than this of a dialog's body is not worth scrolling to. */
const SLACK_PX = 8;

const shade = byId("shade");
const box = byId("dialog");
/** @type {Dialog | undefined} */
let current;
/** @type {Element | null} What had the focus before the dialog. */
let opener = null;
/** It runs while a dialog that has closed is being taken out of the history. */
let stepBackTimer = 0;

export const openTitle = () => current?.title ?? "";

/** Whether a dialog that has closed is still being taken out of the browser's history. */
export const isClosing = () => stepBackTimer !== 0;

/** @param {Node | string} label @param {() => void} action @param {Record<string, string>} [attributes] */
export function button(label, action, attributes = {}) {
	const element = make("button", { type: "button", ...attributes }, label);
	element.onclick = action;
	return element;
}

/**
 * A dialog with the same title as the open one is that dialog redrawn. It keeps its place and focus.
 * @param {Dialog} dialog
 */
export function openDialog(dialog) {
	const { title, body, buttons = [], closeLabel = buttons.length > 0 ? "Cancel" : "Close" } = dialog;
	const isRedrawn = title === current?.title;
	const scrolledTo = isRedrawn ? box.scrollTop : 0;
	const focusedId = isRedrawn ? document.activeElement?.id : undefined;
	if (!current) opener = document.activeElement;
	current = dialog;

	const offline = make("p", { id: "offline", hidden: "" }, "Not connected to the server just now.");
	const close = button(closeLabel, decline, { id: "close" });
	const scrollOn = button("Scroll for more ▾", scrollToMore, { id: "scroll-on", hidden: "" });
	const footer = make("div", { id: "footer" }, scrollOn, offline, ...buttons, close);
	box.replaceChildren(make("h2", { id: "title" }, title), ...body, footer);
	shade.hidden = false;
	showWhetherMoreFollows();
	box.scrollTop = scrolledTo;
	((focusedId && document.getElementById(focusedId)) || box).focus({ preventScroll: true });
	if (!isRedrawn) pause([shade]);
	changed();
}

export function closeDialog() {
	if (!current) return;
	current = undefined;
	shade.hidden = true;
	box.replaceChildren();
	if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
	pause(WHOLE_PAGE);
	changed();
}

function decline() {
	current?.declined?.();
	closeDialog();
}

export function closeDialogIfOutdated() {
	if (current?.applies?.() !== false) return;
	const { outdated } = current;
	closeDialog();
	pause(WHOLE_PAGE, SURPRISE_MS);
	outdated?.();
}

export function drawDialog() {
	if (!current) return;
	const senders = box.querySelectorAll("[data-sends]");
	for (const control of senders) control.toggleAttribute("disabled", !connection.canSend);
	byId("offline").hidden = connection.canSend || senders.length === 0;
	showWhetherMoreFollows();
}

/**
 * A phone shows no scroll bar, and the footer hides the edge of what is cut off. At the end the button
 * keeps its place, or the next tap would press whatever had been under it.
 */
function showWhetherMoreFollows() {
	if (!current) return;
	const hiddenPx = () => box.scrollHeight - box.clientHeight;
	if (hiddenPx() > SLACK_PX) byId("scroll-on").hidden = false;
	const isAtTheEnd = hiddenPx() - box.scrollTop <= SLACK_PX;
	byId("scroll-on").classList.toggle("idle", isAtTheEnd);
	byId("scroll-on").setAttribute("aria-disabled", String(isAtTheEnd));
}

/** By a little less than is in view, so that the reader keeps their place. */
function scrollToMore() {
	box.scrollBy(0, 0.8 * (box.clientHeight - byId("footer").offsetHeight));
}

function changed() {
	matchHistory();
	redraw();
}

/** An open dialog has an entry of its own in the history, so that Back closes it and stays on the page. */
function matchHistory() {
	if (isClosing()) return;
	const hasEntry = Boolean(history.state?.dialog);
	if (current && !hasEntry) history.pushState({ dialog: true }, "");
	if (!current && hasEntry) {
		// If the tab's history has been cleared, no `popstate` will come.
		stepBackTimer = setTimeout(() => {
			stepBackTimer = 0;
			history.replaceState(null, "");
			changed();
		}, STEP_BACK_MS);
		history.back();
	}
}

/** @param {KeyboardEvent} event */
function keepFocusInside(event) {
	const controls = [...box.querySelectorAll(":is(button, input, select):enabled:not([hidden])")];
	if (event.shiftKey) controls.reverse();
	const index = controls.indexOf(document.activeElement ?? box);
	const next = controls[(index + 1) % controls.length];
	if (next instanceof HTMLElement) next.focus();
	event.preventDefault();
}

addEventListener("popstate", () => {
	const wasThePlayer = !isClosing();
	clearTimeout(stepBackTimer);
	stepBackTimer = 0;
	if (wasThePlayer) decline();
	changed();
});
addEventListener("resize", () => {
	if (!current) return;
	byId("scroll-on").hidden = true;
	showWhetherMoreFollows();
});
box.addEventListener("scroll", showWhetherMoreFollows);
addEventListener("keydown", (event) => {
	if (current && event.key === "Escape") decline();
	if (current && event.key === "Tab") keepFocusInside(event);
});
shade.addEventListener("click", ({ target }) => target === shade && decline());

history.scrollRestoration = "manual";
// A reload closes the dialog, but keeps its entry.
if (history.state?.dialog) history.replaceState(null, "");
