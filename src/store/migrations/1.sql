CREATE TABLE tallies (
    opponent      TEXT PRIMARY KEY,
    human_wins    INTEGER NOT NULL,
    nimatron_wins INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE players (
    opponent    TEXT NOT NULL,
    name        TEXT NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    last_played INTEGER NOT NULL, -- seconds since 1970
    PRIMARY KEY (opponent, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX ranking ON players (opponent, best_streak DESC, wins DESC, losses, name);
CREATE INDEX recency ON players (last_played);
