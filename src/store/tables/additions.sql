-- These stand beside format 1, and do not raise its version: the first release passes over them.
-- Every write runs this, since a restored backup may lack them. Times are milliseconds since 1970.

CREATE INDEX IF NOT EXISTS experience ON players (wins + losses, last_played);

-- Rows lie in the order in which they came, so a save touches few pages.
CREATE TABLE IF NOT EXISTS visits (
    code       INTEGER NOT NULL UNIQUE,
    generation INTEGER NOT NULL,
    held       INTEGER NOT NULL,
    seen       INTEGER NOT NULL,
    moves      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;

-- The report: one line for each visit and variant in which the player has moved.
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

-- Players are not shown a name that contains one of these.
CREATE TABLE IF NOT EXISTS hidden (text TEXT NOT NULL) STRICT;
