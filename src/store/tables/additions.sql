-- The tables and indexes that came after format 1. Every write adds whichever of them the file lacks.
-- They do not raise the format's version, because an older release ignores a table that it does not
-- know. But never add a column: an older release inserts by position, and would fail.
-- Times are milliseconds since 1970.

CREATE INDEX experience ON players (wins + losses, last_played);

-- Rows lie in the order in which they came, so a save touches few pages.
CREATE TABLE visits (
    code       INTEGER NOT NULL UNIQUE,
    generation INTEGER NOT NULL,
    held       INTEGER NOT NULL,
    seen       INTEGER NOT NULL,
    moves      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;

-- The report: one line for each visit and variant in which the player has moved, or a pupil has had a hint.
-- Here and below, `visit` is the visit's `lines_id`, so a pupil has a new one for each lesson.
CREATE TABLE lines (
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

CREATE INDEX recent_lines ON lines (variant, last_played);

-- The visits that are in a class, whether or not they have moved.
CREATE TABLE members (
    visit     INTEGER NOT NULL UNIQUE,
    class     TEXT NOT NULL,
    name      TEXT NOT NULL,
    started   INTEGER NOT NULL,
    last_move INTEGER NOT NULL, -- in any game, side games too
    moves     INTEGER NOT NULL  -- likewise, though older releases leave side games out
) STRICT;

CREATE INDEX classes ON members (class);

-- The side games of the visits in `members`: one line for each visit, mode and set of rules.
-- The name and the class are only in `members`. So when an older release, which does not know this
-- table, renames or removes a pupil, these lines follow.
CREATE TABLE side_lines (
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

CREATE TABLE duels (
    id         INTEGER NOT NULL UNIQUE,
    invitation INTEGER,
    version    INTEGER NOT NULL,
    seen       INTEGER NOT NULL,
    worth      INTEGER NOT NULL,
    state      TEXT NOT NULL
) STRICT;

CREATE INDEX invitations ON duels (invitation) WHERE invitation NOT NULL;

-- Players are not shown a name that contains one of these, or has one of these as a whole word.
CREATE TABLE hidden (text TEXT NOT NULL) STRICT;
CREATE TABLE hidden_words (text TEXT NOT NULL) STRICT;
