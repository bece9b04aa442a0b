// What the server sends the page, for the type checker. `say/page.rs` and `say/view.rs` say what
// each field means.
//
// The page sends lines, as a player would type them, behind a prefix. `@12 2` is the answer 2 to
// question 12, and the server drops it if another question is open by then. `@ /help` is for
// whichever question is open. `Prefix` lists the others.
// An empty message asks whether the server is still there.

export type Prefix =
	| number
	/** The line comes from the page's address, and not from the player. */
	| "link"
	/** A pick of the opponent follows this `/variant`, so no game starts yet. */
	| "first"
	/** The player gives up their duel or invitation, if this `/join` or `/practice` can begin. */
	| "leave"
	/** This `/resume` is refused if anybody has resumed the visit since that generation. */
	| `wake:${number}`
	/** This `/resume` only ends the visit's duel or invitation, unless it has been resumed since. */
	| `abandon:${number}`;

export type Side = "you" | "rival";

export interface Message {
	/** 2 */
	version: number;
	/** For the transcript: every line that has been said since the last message. */
	text: string[];
	/** What commands and refusals have to show. Their words are in `text` too. */
	replies: Reply[];
	/** This message is the server's whole answer to a line. Each line gets exactly one such. */
	answers: boolean;
	/** Sent with every view until the player next acts. If the player ended the duel, it is sent once. */
	duel_ended: DuelEnd | null;
	/** The reason why the connection is closing, as in the log. */
	ended: string | null;
	/** The same in words, unless the player chose to leave. */
	explanation: string | null;
	/** There is none in a goodbye, a `slowed` notice or the answer to an empty message. */
	view: View | null;
}

export interface Reply {
	to:
		| "invalid"
		| "busy" // the disk did not answer, so the same line may work in a moment
		| "stale" // the line named a question that is no longer open, and was dropped
		| "slowed" // the line is still to be answered
		| "note"
		| "picked"
		| "class"
		| "hint"
		| "help"
		| "rules"
		| "top"
		| "recent"
		| "review"
		| "code";
	/** Which refusal, for those that the page can tell apart. */
	why:
		| "no_such_code"
		| "no_such_invitation"
		| "in_a_duel"
		| "inviting"
		| "resumed_elsewhere"
		| "tag_as_name"
		| null;
	/** Paragraphs and tables, in order. A refusal has only what is wrong, and a pick only its own line. */
	body: (string | Table)[];
	/** What a refusal tells the player to do. */
	advice: string | null;
	/** Which best ten this is. */
	board: Picks | null;
}

export interface Table {
	columns: string[];
	rows: string[][];
	names: number | null;
	own: number | null;
}

export interface Picks {
	variant: string;
	opponent: string;
}

export interface DuelEnd {
	code: string;
	names: [string, string];
	score: [number, number];
	left: Side;
	/** The last game, finished or not. */
	game: Game;
}

export interface View {
	/** It changes whenever the game or the next game's rules do, and not for a refusal, a hint or a rival's Yes. */
	question: number;
	asks: "name" | "pile" | "take" | "again" | "friend" | "rival";
	/** As a terminal shows it: `How many stones do you take? (1-3): `. */
	prompt: string;
	/** The question alone: `How many stones do you take?`. */
	ask: string;
	mode: "own_game" | "practice" | "invitation" | "duel";
	name: string | null;
	code: string | null;
	/** How often the visit has been resumed. */
	generation: number;
	class: string | null;
	next: Picks;
	names: [string, string] | null;
	score: [number, number] | null;
	rival_away: boolean;
	rival_said_yes: boolean;
	/** `about` tells the latest game as an invitation would. `next` tells the next, if a player has changed it. */
	duel?: { code: string; about: string; next: string | null };
	/** The player's own, while it is open. */
	invitation: Invitation | null;
	stopping: boolean;
	can: string[];
	game: Game | null;
	sizes: [number, number] | null;
	sources: Source[];
	/** Only before a name. */
	wishes: Wishes | null;
	/** Only before a name. */
	menu: Menu | null;
}

/** What the server has accepted at the name prompt, and will do once it has a name or a code. */
export interface Wishes {
	class: string | null;
	/** `words` are those of `/practice` in full, like `classic 23 take 4 first`. */
	practice: { words: string; about: string } | null;
	/** The invitation was open when it was given. It replaces `practice`, and `practice` replaces it. */
	join: Invitation | null;
}

export interface Invitation {
	code: string;
	host: string;
	/** The rules in brief, with the stones if the host chose them, and who starts. */
	about: string;
}

export interface Game {
	variant: string;
	opponent: string | null;
	goal: string;
	/** The most that a move may take, or null if there is no limit. */
	take: number | null;
	takes_from_both: boolean;
	dice: [number[], number[]] | null;
	starter: Side | null;
	start: number[];
	piles: number[];
	takes: Take[];
	winner: Side | null;
	resigned: boolean;
}

export interface Take {
	by: Side;
	from: string | null;
	stones: number;
}

export interface Source {
	typed: string;
	from: string | null;
	piles: number[];
	most: number;
}

export interface Menu {
	variants: Variant[];
	opponents: { name: string; about: string }[];
	/** False with `no_scores`, where no game comes back after a restart. */
	keeps_games: boolean;
	/** The lines of the operator's `welcome`. */
	welcome: string[];
	/** What a change of class does to a student's marks. */
	changing_class: string;
}

export interface Variant {
	name: string;
	goal: string;
	piles: [number, number];
	stones: [number, number];
	take: [number, number] | null;
	usual_take: number | null;
	example: number[];
}
