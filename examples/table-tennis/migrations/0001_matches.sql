CREATE TABLE matches (id TEXT PRIMARY KEY, winner TEXT NOT NULL, loser TEXT NOT NULL);
CREATE INDEX matches_by_winner ON matches (winner);
