// Draws what is on the table when no game is: the welcome before a name, or an open invitation.

import { remark } from "./actions.js";
import { connection } from "./connection.js";
import { byId, fill, here, isPrivateAddress, make } from "./dom.js";
import { isInAnotherClass, memory } from "./memory.js";
import { state } from "./state.js";
import { largeCode, marked, verbatim } from "./words.js";

/** @import {Invitation, Wishes} from "./page" */

const QR_RETRY_MS = 3000;
const UNREACHABLE = "No friend can open this link. Open the page by its network address.";
const DEAD_LINK = "The link and its QR code are hidden, because they may no longer work.";
const NO_NEWS = "Your friend may have joined by now. Tap Carry on to find out.";

export function drawCards() {
	const { view } = state;
	const wishes = view?.wishes;
	byId("welcome").hidden = Boolean(view?.name);
	fill("challenge", challenge(wishes), () => marked(challenge(wishes), view));
	fill("joining", [wishes?.class, memory.offer], () => joining(wishes?.class));
	fill("tag", wishes?.class || memory.offer?.class ? "Change class" : "In a class? Enter its tag");
	const lines = view?.menu?.welcome ?? [];
	fill("from-operator", lines, () => (lines.length > 0 ? [lines.join("\n")] : []));
	const isLaidOutWithSpaces = lines.some((line) => line.includes("  "));
	byId("from-operator").classList.toggle("banner", isLaidOutWithSpaces);

	const invitation = view?.invitation;
	const doubt = doubtAboutInvitation();
	fill("invitation", [invitation, doubt], () => {
		if (!invitation) return [];
		return doubt ? [make("p", { id: "warning" }, doubt)] : invitationCard(invitation);
	});
}

/** Why the invitation's link may be of no use by now, if there is a reason. */
function doubtAboutInvitation() {
	if (connection.state === "paused" || connection.state === "ended") return NO_NEWS;
	return connection.isOutOfReach ? DEAD_LINK : "";
}

/** @param {Wishes | null} [wishes] */
function challenge(wishes) {
	if (wishes?.join) return `${wishes.join.host} has invited you`;
	if (wishes?.practice) return "A position to practise";
	return memory.offer?.mode === "duel" ? "You were in a duel" : "Can you beat Nimatron?";
}

/** @param {string | null} [tag] The class that the player wishes to join. */
function joining(tag) {
	const { offer } = memory;
	if (!tag) return offer?.class ? [verbatim(offer.name), " is in class ", verbatim(offer.class), "."] : [];
	if (!offer || !isInAnotherClass(offer)) return ["You are joining class ", verbatim(tag), "."];
	const change = [verbatim(offer.name), " would leave class ", verbatim(offer.class), "."];
	return ["This link is for class ", verbatim(tag), ". ", ...change, ` ${connection.menu.changing_class}`];
}

/** @param {Invitation} invitation */
function invitationCard({ code }) {
	const address = here(`?join=${code}`).href;
	const src = `qr.svg?${new URLSearchParams({ address })}`;
	const qr = make("img", { src, alt: "The link, as a QR code" });
	// A whole class may ask at once, and be told to wait.
	qr.onerror = () => setTimeout(() => qr.isConnected && qr.setAttribute("src", src), QR_RETRY_MS);
	return [
		qr,
		make("div", {}, "Your friend scans this, or enters the code", largeCode(code)),
		make("input", { id: "link", readonly: "", value: address, "aria-label": "Link", translate: "no" }),
		isPrivateAddress() ? make("p", { id: "warning" }, UNREACHABLE) : "",
	];
}

export function copyLink() {
	// `navigator.clipboard` needs HTTPS, which a classroom's server may not have.
	/** @type {HTMLInputElement} */ (byId("link")).select();
	remark(document.execCommand("copy") ? "Copied. Send it to your friend." : "Copy the link above.");
}
