CREATE TABLE transcripts (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    language TEXT NOT NULL,
    part TEXT,
    content TEXT NOT NULL
);
CREATE TABLE transcript_marks (
    mark TEXT NOT NULL,
    transcript_id TEXT NOT NULL REFERENCES transcripts,
    PRIMARY KEY (mark, transcript_id)
) WITHOUT ROWID;
CREATE TABLE papers (id TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE judgments (
    key TEXT PRIMARY KEY,
    model TEXT NOT NULL,
    purpose TEXT NOT NULL,
    answer TEXT,
    failure TEXT,
    reported_model TEXT,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cache_read_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    cost REAL,
    stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CHECK ((answer IS NULL) != (failure IS NULL))
);
CREATE TABLE looks (
    number INTEGER PRIMARY KEY,
    scope TEXT NOT NULL,
    threshold REAL NOT NULL,
    reused INTEGER NOT NULL,
    segments TEXT NOT NULL,
    taken_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (scope, threshold)
);
CREATE TABLE runs (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    name TEXT NOT NULL UNIQUE,
    outcome TEXT,
    started_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE run_ratings (
    run INTEGER NOT NULL REFERENCES runs,
    part TEXT NOT NULL,
    category TEXT NOT NULL,
    segment TEXT NOT NULL,
    transcript TEXT NOT NULL,
    words INTEGER NOT NULL,
    rater TEXT NOT NULL,
    status TEXT NOT NULL,
    score INTEGER,
    stated_score INTEGER,
    judgment TEXT NOT NULL REFERENCES judgments,
    PRIMARY KEY (run, part, category, segment, rater)
);
