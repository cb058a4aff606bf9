CREATE TABLE scorings (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,
    method TEXT NOT NULL,
    transcripts TEXT NOT NULL,
    touched INTEGER NOT NULL
);
CREATE TABLE texts (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE scored_transcripts (
    scoring INTEGER NOT NULL REFERENCES scorings,
    transcript TEXT NOT NULL REFERENCES transcripts,
    units TEXT NOT NULL,
    complete INTEGER NOT NULL,
    cells BLOB NOT NULL,
    judgments BLOB NOT NULL,
    PRIMARY KEY (scoring, transcript)
);
CREATE TABLE cut_points (key TEXT PRIMARY KEY, calibration TEXT NOT NULL);
CREATE TABLE results (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    touched INTEGER NOT NULL,
    PRIMARY KEY (kind, name)
);
-- A speakers table can change the roles that raters read.
CREATE TRIGGER rescore_changed AFTER UPDATE OF content ON transcripts BEGIN
    UPDATE scored_transcripts SET complete = 0 WHERE transcript = NEW.id;
END;
