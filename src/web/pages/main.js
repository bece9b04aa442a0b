// The game's page. It sends what the player does as lines, and draws the latest view that comes back.
// docs/architecture.md has a map of its scripts.

import { askWhoIsPlayingAfterBreak, beginAgain, remark } from "./actions.js";
import { drawCards } from "./cards.js";
import { connection } from "./connection.js";
import { drawControls, drawStatus, slider } from "./controls.js";
import { started } from "./dom.js";
import { keepFocus } from "./input.js";
import { drawDialog, isClosing } from "./modal.js";
import { drawNotes } from "./notes.js";
import { isPausing, pause, WHOLE_PAGE } from "./pause.js";
import { receive } from "./receive.js";
import { currentStage, state } from "./state.js";
import { drawTable } from "./table.js";
import * as transcript from "./transcript.js";

/** @import {Stage} from "./page" */

/** One long timer would not do, since timers stand still while a laptop sleeps. */
const BREAK_CHECK_MS = 1000;

/** The stage that was last drawn. All the stages after a name count as one, since they share a layout. */
let lastScreen = "";

/** Another screen has other buttons in the same places. @param {Stage} stage */
function pauseOnAnotherScreen(stage) {
	if (stage === "start") return;
	const screen = state.view?.name ? "game" : stage;
	if (lastScreen && screen !== lastScreen) pause(WHOLE_PAGE);
	lastScreen = screen;
}

function draw() {
	const stage = currentStage();
	if (!connection.isEntering) pauseOnAnotherScreen(stage);
	const canAct = connection.isReady || stage === "paused";
	document.body.toggleAttribute("data-ready", canAct && !isPausing() && !isClosing());
	drawStatus(stage);
	drawDialog();
	// A new socket goes through several views on its way in, and only the last is worth seeing.
	if (connection.isEntering) return;
	const sizes = state.view?.sizes;
	if (sizes) [slider.min, slider.max] = sizes.map(String);
	// The stage decides the layout, and so the room to which the stones are fitted.
	document.body.dataset.stage = stage;
	drawCards();
	drawTable();
	drawControls(stage, canAct);
	drawNotes();
	keepFocus(stage);
}

connection.listener = {
	heard: receive,
	sent: ({ text }) => transcript.echo(text, state.view),
	beginAgain,
	remark,
	changed: draw,
};

addEventListener("redraw", draw);
addEventListener("offline", () => (connection.state === "open" ? connection.lose() : draw()));
addEventListener("online", () => connection.hurry());
// A phone that slept is often not told that its socket has gone.
addEventListener("visibilitychange", () => document.hidden || connection.hurry());
setInterval(askWhoIsPlayingAfterBreak, BREAK_CHECK_MS);

connection.restart();
started();
