-- The indexes that came after format 1.

CREATE INDEX IF NOT EXISTS experience ON players (wins + losses, last_played);
CREATE INDEX IF NOT EXISTS recent_lines ON lines (variant, last_played);
CREATE INDEX IF NOT EXISTS lessons ON members (class, max(started, last_move), started, last_move);
CREATE INDEX IF NOT EXISTS invitations ON duels (invitation) WHERE invitation NOT NULL;

-- `classless_lines` serves as an index too. SQLite's own cannot depend on a second table, so the
-- rest of this file fills it, and keeps it up to date.

INSERT OR IGNORE INTO classless_lines (line)
    SELECT rowid FROM lines WHERE visit NOT IN (SELECT visit FROM members);

CREATE TRIGGER IF NOT EXISTS line_added AFTER INSERT ON lines
WHEN new.visit NOT IN (SELECT visit FROM members) BEGIN
    INSERT OR IGNORE INTO classless_lines (line) VALUES (new.rowid);
END;

CREATE TRIGGER IF NOT EXISTS line_deleted AFTER DELETE ON lines BEGIN
    DELETE FROM classless_lines WHERE line = old.rowid;
END;

CREATE TRIGGER IF NOT EXISTS member_added AFTER INSERT ON members BEGIN
    DELETE FROM classless_lines WHERE line IN (SELECT rowid FROM lines WHERE visit = new.visit);
END;
