// What the server gives the board. `web/projector.rs`, `web/marks.rs` and `web/corrections.rs` write it.

/** A bad tag, game or choice; a key that does not open the marks; or any trouble that may pass. */
export type Failure = "refused" | "locked" | "unanswered";

/** The part that the server knows without its score file. */
export interface Standing {
	variant: string;
	variants: string[];
	opponent: string;
	opponents: string[];
	/** The class's tag, as the server spells it. */
	class: string | null;
	keeps_scores: boolean;
	/** False if the score file did not answer in time, so that the figures are old or missing. */
	fresh: boolean;
	/** A run this long shows that a student knows the strategy. */
	goal: number;
	/** How many are connected now. In a class, how many of those are in each kind of side game. */
	playing: number;
	practising: number;
	in_duels: number;
}

/** The part that comes from the score file. It is left out while the server cannot read that. */
export interface Figures {
	/** How many have played the variant in their own game, and how many of those reached the goal. */
	players: number;
	reached_goal: number;
	best: Run[];
	/** Students with a hidden name are counted in `hidden`, and nowhere else. */
	class_size: number;
	hidden: number;
	yet_to_start: number;
	/** Whether the class is empty now, but has had students in an earlier lesson. */
	earlier_lessons: boolean;
}

export type Reply = Standing & (Figures | { players?: undefined });

export interface Run {
	/** Equal runs share one. */
	rank: number;
	name: string;
	best_run: number;
}

/** What a class has, whichever lesson is picked. */
export interface Contents {
	/** All of its lessons, oldest first. */
	lessons: Lesson[];
	/** How many of its entries are left out. They count in no lesson. */
	left_out: number;
}

/** `marks.json`. This and all that follows need the teacher's key. */
export interface Sheet extends Contents {
	/** The lessons that `students` are from. There are none for the entries that are left out. */
	picked: Lesson[];
	/** By name. */
	students: Student[];
}

export interface Lesson {
	/** In milliseconds since 1970. */
	began: number;
	students: number;
	in_progress: boolean;
}

export interface Marks {
	chances: number;
	found: number;
	hints: number;
	best_run: number;
}

/** One student in one lesson. Their own marks are those of their own games, in every variant. */
export interface Student extends Marks {
	name: string;
	/** Whether the name is kept out of the players' sight. */
	hidden: boolean;
	/** When their lesson began, or would begin if they were not left out. */
	lesson: number;
	/** That of their own game: the one in front of them, or else the last that they played. */
	variant: string | null;
	/** The share of all their chances that they found. */
	percent: number | null;
	/** It stays the same through a change of name, and tells two Emmas apart. */
	entry: number;
	here: boolean;
	doing: "own_game" | "practice" | "inviting" | "duel" | null;
	/** Whether they have made a move in a game of any kind. */
	moved: boolean;
	/** Since their last move, or else since they arrived. */
	idle_seconds: number;
	/** All their practice games and duels together, in every variant. */
	side: Marks;
}

/** An item of `classes.json`, with the start and the size of the class's last lesson. */
export interface RecentClass {
	class: string;
	last_lesson: number;
	students: number;
}

/** How many entries `POST correct` has changed, or its sentence on why it has changed none. */
export type Correction = { changed: number } | { refusal: string };
