-- The tables that came after format 1. They do not raise the format's version.
-- Times are milliseconds since 1970.

-- Rows lie in the order in which they came, so a save touches few pages.
CREATE TABLE IF NOT EXISTS visits (
    code       INTEGER NOT NULL UNIQUE,
    generation INTEGER NOT NULL,
    held       INTEGER NOT NULL,
    seen       INTEGER NOT NULL,
    moves      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;

-- The report: one line for each visit and variant in which the player has moved, or a student has had a hint.
-- Here and below, `visit` is the visit's `lines_id`, so a student has a new one for each lesson.
CREATE TABLE IF NOT EXISTS lines (
    visit       INTEGER NOT NULL,
    variant     TEXT NOT NULL,
    name        TEXT NOT NULL,
    started     INTEGER NOT NULL,
    last_played INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    hints       INTEGER NOT NULL,
    chances     INTEGER NOT NULL,
    found       INTEGER NOT NULL,
    best_run    INTEGER NOT NULL,
    moves       INTEGER NOT NULL,
    UNIQUE (visit, variant)
) STRICT;

-- The rowid of each of those lines whose player is in no class. Only they are ever pruned, and with
-- this list pruning need not read the students' lines, however many years of them there are.
CREATE TABLE IF NOT EXISTS classless_lines (line INTEGER PRIMARY KEY) STRICT;

-- One row for each student in each lesson, whether or not they have moved.
CREATE TABLE IF NOT EXISTS members (
    visit     INTEGER NOT NULL UNIQUE,
    class     TEXT NOT NULL,
    name      TEXT NOT NULL,
    started   INTEGER NOT NULL,
    last_move INTEGER NOT NULL, -- in any game, side games too
    moves     INTEGER NOT NULL  -- likewise, though rows from 0.1.0 leave side games out
) STRICT;

-- The side games of the visits in `members`: one line for each visit, mode and set of rules.
CREATE TABLE IF NOT EXISTS side_lines (
    visit       INTEGER NOT NULL,
    mode        TEXT NOT NULL,
    variant     TEXT NOT NULL,
    take        INTEGER NOT NULL, -- 0 for no limit, because to UNIQUE no two NULLs are equal
    last_played INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    hints       INTEGER NOT NULL,
    chances     INTEGER NOT NULL,
    found       INTEGER NOT NULL,
    best_run    INTEGER NOT NULL,
    moves       INTEGER NOT NULL,
    UNIQUE (visit, mode, variant, take)
) STRICT;

CREATE TABLE IF NOT EXISTS duels (
    id         INTEGER NOT NULL UNIQUE,
    invitation INTEGER,
    version    INTEGER NOT NULL,
    seen       INTEGER NOT NULL,
    worth      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;

-- Players are not shown a name that contains one of these, or has one of these as a whole word.
CREATE TABLE IF NOT EXISTS hidden (text TEXT NOT NULL) STRICT;
CREATE TABLE IF NOT EXISTS hidden_words (text TEXT NOT NULL) STRICT;

-- It has no row until `nimatron key` has been run, and then one.
CREATE TABLE IF NOT EXISTS teacher_key (key TEXT NOT NULL) STRICT;
