// What the server sends the page, for the type checker. `dialogue/say/view.rs` says what each field means.

export type Side = "you" | "rival";

export interface Message {
	version: number;
	text: string[];
	reply: Reply | null;
	ended: string | null;
	view: View | null;
}

export interface Reply {
	to: string;
	why: string | null;
	table: Table | null;
	board: Picks | null;
}

export interface Table {
	columns: string[];
	rows: string[][];
	names: number | null;
	own: number | null;
	after: number;
}

export interface Picks {
	variant: string;
	opponent: string;
}

export interface View {
	asks: "name" | "pile" | "take" | "again" | "friend" | "rival";
	prompt: string;
	mode: "ordinary" | "practice" | "invitation" | "duel";
	name: string | null;
	code: string | null;
	class: string | null;
	next: Picks;
	names: [string, string] | null;
	score: [number, number] | null;
	rival_away: boolean;
	invitation: string | null;
	stopping: boolean;
	can: string[];
	game: Game | null;
	sizes: [number, number] | null;
	sources: Source[];
	menu: Menu | null;
}

export interface Game {
	variant: string;
	opponent: string | null;
	goal: string;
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
