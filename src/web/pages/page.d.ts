// The types that the game page's own scripts share, for the type checker.

import type { DuelEnd, Message, Reply, Source, View } from "./protocol";

export type * from "./protocol";

/** A part of a link, and the command of the same name. */
export type Wish = "variant" | "opponent" | "class" | "practice" | "join";

/** The first is this tab's own. The second is shared by all tabs, and outlives them. */
export type Shelf = "sessionStorage" | "localStorage";

/** What the browser remembers of a visit. */
export type Visit = {
	code: string;
	name: string;
	/** Empty if there is none. */
	class: string;
	variant: string;
	opponent: string;
	mode: string;
	/** The code of its invitation, or of the one that began its duel. Empty if there is none. */
	duel: string;
	/** That of the latest view, plus one for each resume since that has had no answer. In digits. */
	generation: string;
	/** When the player last did something, in milliseconds since 1970. */
	actedAt: string;
};

export type ConnectionState =
	| "connecting"
	| "open"
	| "refused" // the server is full, and the page keeps trying
	| "asleep" // nobody gave a name in time; the next line opens a socket
	| "ended" // the player left; the next line opens a socket
	| "paused"; // the visit timed out or was taken elsewhere; only Carry on opens a socket

/** Why the page is still connecting, if that is known. */
export type Trouble = "" | "restart" | "blocked" | "outdated";

/** What the server asks, or else why the page shows something other than its question. */
export type Stage =
	| View["asks"]
	| "start" // nothing has been heard yet
	| "choose" // the page offers the last visit
	| "parted" // the page shows how a duel ended
	| "refused"
	| "paused"
	| "ended";

export interface PageState {
	/** The latest that the server sent. */
	view?: View;
	/** It came with that view. */
	duelEnd?: DuelEnd;
	/** What is worth reading since the player last did something. */
	notes: string[];
	/** Why the server last closed the connection, unless the player chose to leave. */
	explanation?: string;
	/** The hint for this turn. */
	hint: string;
	/** A take that has been chosen, and waits to be confirmed. */
	chosen?: { source: Source; count: number };
}

/** Something that the player said. */
export interface Line {
	text: string;
	/** The question that it answers. The server drops the line if another is open by then. */
	question?: number;
	/** The part of the page's address that it carries out. */
	wish?: Wish;
	/** The player has agreed to give up their duel or their invitation for it. */
	mayLeave?: boolean;
	/** It picks a variant, and the next line picks the opponent for the same game. */
	isFirstPick?: boolean;
	/** Its reply goes only to the transcript. */
	isQuiet?: boolean;
	/** For a dialog that shows its own refusals. */
	answered?: (refusal: Reply | undefined) => void;
}

/** What a socket tells the connection. */
export interface SocketOwner {
	greeted(introduction: Message): void;
	/** The message is not the answer to a line. */
	heard(message: Message): void;
	lost(goodbye?: Message): void;
	/** The socket has not closed, but nothing has come for this long. */
	fellSilent(ms: number): void;
	/** The server speaks another version than this page. */
	outdated(version: number): void;
}

/** What the connection tells the rest of the page. */
export interface Listener {
	/** With the player's line, if the message answers one. */
	heard(message: Message, line?: Line): void;
	sent(line: Line): void;
	/** What follows has nothing to do with what was heard before. */
	beginAgain(): void;
	/** The page has something of its own to say. */
	remark(text: string): void;
	changed(): void;
}

export interface Dialog {
	title: string;
	body: (Node | string)[];
	/** They come before the button that closes the dialog. */
	buttons?: Element[];
	closeLabel?: string;
	/** The dialog closes by itself once this is false. */
	applies?: () => boolean;
	/** The player has closed it without taking any of its `buttons`. */
	declined?: () => void;
	/** It has closed by itself, because it no longer `applies`. */
	outdated?: () => void;
}

/** A dialog that asks for the text that follows a command. */
export interface TextRequest {
	command: string;
	title: string;
	label: string;
	/** The text so far. */
	value?: string;
	warning?: Node;
	/** A button that comes before OK. */
	otherChoice?: Element;
	/** How to send the line, if not in the usual way. */
	send?: (line: Line) => void;
	/** What an empty text means, if it means anything. */
	cleared?: () => void;
}

/** What a drop-down offers. */
export type Options = [value: string, text: string][];

/** The start of a practice game or a duel. */
export interface Position {
	variant: string;
	piles: number[];
	take: number | null;
	goesFirst: boolean;
}

/** What a position is being set up for. */
export interface Purpose {
	title: string;
	about: string;
	command: "/practice" | "/invite";
	/** Of the main button. */
	label: string;
}
