CREATE TABLE selections (name TEXT PRIMARY KEY, description TEXT NOT NULL, ids TEXT NOT NULL);
-- What can be known of a transcript without loading its turns.
CREATE TABLE transcript_facts (
    transcript TEXT PRIMARY KEY REFERENCES transcripts,
    fields TEXT NOT NULL,
    participation TEXT NOT NULL,
    turn_lengths BLOB NOT NULL
);
CREATE TABLE transcript_origins (
    transcript TEXT PRIMARY KEY REFERENCES transcripts,
    path_digest TEXT NOT NULL,
    bytes_digest TEXT NOT NULL
);
CREATE INDEX origins_by_path ON transcript_origins (path_digest);
CREATE INDEX origins_by_bytes ON transcript_origins (bytes_digest);
CREATE INDEX marks_by_transcript ON transcript_marks (transcript_id);
CREATE TABLE lookup_tables (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    rows TEXT NOT NULL,
    UNIQUE (kind, name)
);
-- A transcript without its speech, as it was before any table changed it.
CREATE TABLE transcripts_as_read (
    transcript TEXT PRIMARY KEY REFERENCES transcripts,
    content TEXT NOT NULL
);
