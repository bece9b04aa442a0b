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
