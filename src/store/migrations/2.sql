-- Format 2. Times are milliseconds since 1970, unless a comment says otherwise.

-- Format 1 did not overwrite what it deleted, so its free pages may hold names. This uses each of them,
-- with a row of zeros that nearly fills a page.
CREATE TABLE zeros AS
    WITH RECURSIVE pages(n) AS (
        SELECT freelist_count FROM pragma_freelist_count UNION ALL SELECT n - 1 FROM pages WHERE n > 0)
    SELECT zeroblob((SELECT page_size FROM pragma_page_size) - 100) FROM pages;
DROP TABLE zeros;

-- Format 1 gained these tables one release after another, so a file may lack any of them.
CREATE TABLE IF NOT EXISTS lines (
    visit, variant, name, started, last_played, wins, losses, hints, chances, found, best_run, moves);
CREATE TABLE IF NOT EXISTS side_lines (
    visit, mode, variant, take, last_played, wins, losses, hints, chances, found, best_run);
CREATE TABLE IF NOT EXISTS members (visit, class, name, started, last_move, moves);
CREATE TABLE IF NOT EXISTS classless_lines (line);
CREATE TABLE IF NOT EXISTS visits (code, generation, held, seen, moves, state);
CREATE TABLE IF NOT EXISTS duels (id, invitation, seen, worth, state);
CREATE TABLE IF NOT EXISTS hidden (text);
CREATE TABLE IF NOT EXISTS hidden_words (text);

-- It has no row until `nimatron key` has been run, and then one.
CREATE TABLE IF NOT EXISTS teacher_key (key TEXT NOT NULL) STRICT;

-- One row for each student in each lesson, and one for each visit that has moved and is in no class.
CREATE TABLE entries (
    -- The number that the teacher sees. AUTOINCREMENT keeps it from being used again.
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    -- What the visit calls the entry. It is random, because a session never waits for the disk.
    key         INTEGER NOT NULL,
    class       TEXT,
    name        TEXT NOT NULL,
    started     INTEGER NOT NULL,
    -- In a game of any kind. NULL if there has been none.
    last_move   INTEGER,
    moves       INTEGER NOT NULL,
    -- A teacher has set the name or the class, so a save changes neither.
    corrected   INTEGER NOT NULL DEFAULT false,
    left_out    INTEGER NOT NULL DEFAULT false,
    -- When the player last joined or moved.
    last_active INTEGER AS (max(started, ifnull(last_move, started)))
) STRICT;

-- An entry's own games, in each variant in which there has been a move, or a student's hint.
CREATE TABLE own_figures (
    entry       INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    variant     TEXT NOT NULL,
    last_played INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    hints       INTEGER NOT NULL,
    chances     INTEGER NOT NULL,
    found       INTEGER NOT NULL,
    best_run    INTEGER NOT NULL,
    moves       INTEGER NOT NULL,
    PRIMARY KEY (entry, variant)
) STRICT, WITHOUT ROWID;

-- A student's side games, for each mode and set of rules.
CREATE TABLE side_figures (
    entry       INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    mode        TEXT NOT NULL,
    variant     TEXT NOT NULL,
    take        INTEGER NOT NULL, -- 0 for no limit, because a key cannot be NULL
    last_played INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    hints       INTEGER NOT NULL,
    chances     INTEGER NOT NULL,
    found       INTEGER NOT NULL,
    best_run    INTEGER NOT NULL,
    PRIMARY KEY (entry, mode, variant, take)
) STRICT, WITHOUT ROWID;

-- The keys of the entries that a person has deleted. A visit may still hold such an entry's figures.
CREATE TABLE deleted_entries (key INTEGER PRIMARY KEY) STRICT;

-- The earliest rows leave side games out of `moves`, so only their time shows that they have moved.
INSERT INTO entries (key, class, name, started, last_move, moves)
    SELECT visit, class, name, started, iif(moves > 0 OR last_move > started, last_move, NULL), moves
    FROM members ORDER BY rowid;
CREATE UNIQUE INDEX entry_keys ON entries (key);
INSERT INTO entries (key, name, started, last_move, moves)
    SELECT visit, name, started, max(last_played), sum(moves) FROM lines NOT INDEXED
    WHERE visit NOT IN (SELECT key FROM entries) GROUP BY visit ORDER BY started;
DROP TABLE members;

-- CROSS JOIN makes SQLite read each old table once from start to end.
INSERT INTO own_figures
    SELECT id, variant, last_played, wins, losses, hints, chances, found, best_run, lines.moves
    FROM lines CROSS JOIN entries ON key = visit;
DROP TABLE lines;
DROP TABLE classless_lines;
-- Side games whose student has been deleted were in no report, and are left behind.
INSERT INTO side_figures
    SELECT id, mode, variant, take, last_played, wins, losses, hints, chances, found, best_run
    FROM side_lines CROSS JOIN entries ON key = visit WHERE class NOT NULL;
DROP TABLE side_lines;

CREATE INDEX lessons ON entries (class, left_out, last_active, started) WHERE class NOT NULL;
CREATE INDEX activity ON entries (last_active, class);
-- Only these entries are ever pruned, so pruning need not read years of students' entries.
CREATE INDEX classless ON entries (id) WHERE class IS NULL;

-- The visits and the boards keep their columns. They are copied because format 1 left old copies of a
-- name in the unused parts of their pages, where deleting the name would not reach.
ALTER TABLE visits RENAME TO old_visits;
-- Rows lie in the order in which they came, so a save touches few pages.
CREATE TABLE visits (
    code       INTEGER NOT NULL UNIQUE,
    generation INTEGER NOT NULL,
    held       INTEGER NOT NULL,
    seen       INTEGER NOT NULL,
    moves      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;
INSERT INTO visits SELECT * FROM old_visits ORDER BY rowid;
DROP TABLE old_visits;

ALTER TABLE players RENAME TO old_players;
CREATE TABLE players (
    opponent    TEXT NOT NULL,
    name        TEXT NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    last_played INTEGER NOT NULL, -- seconds since 1970
    PRIMARY KEY (opponent, name)
) STRICT, WITHOUT ROWID;
INSERT INTO players SELECT * FROM old_players;
DROP TABLE old_players;
CREATE INDEX ranking ON players (opponent, best_streak DESC, wins DESC, losses, name);
CREATE INDEX recency ON players (last_played);
CREATE INDEX experience ON players (wins + losses, last_played);

ALTER TABLE duels RENAME TO old_duels;
CREATE TABLE duels (
    id         INTEGER NOT NULL UNIQUE,
    invitation INTEGER,
    seen       INTEGER NOT NULL,
    worth      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;
INSERT INTO duels SELECT id, invitation, seen, worth, state FROM old_duels;
DROP TABLE old_duels;
CREATE INDEX invitations ON duels (invitation) WHERE invitation NOT NULL;

-- Players are not shown a name that contains one of these texts, or has it as a whole word.
ALTER TABLE hidden RENAME TO old_hidden;
CREATE TABLE hidden (text TEXT NOT NULL, whole_word INTEGER NOT NULL) STRICT;
INSERT INTO hidden SELECT text, false FROM old_hidden UNION ALL SELECT text, true FROM hidden_words;
DROP TABLE old_hidden;
DROP TABLE hidden_words;
