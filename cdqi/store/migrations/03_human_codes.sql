CREATE TABLE coding_samples (
    seed INTEGER PRIMARY KEY,
    segment_words INTEGER NOT NULL,
    transcripts TEXT NOT NULL,
    population TEXT NOT NULL
);
CREATE TABLE coding_items (
    seed INTEGER NOT NULL REFERENCES coding_samples,
    number INTEGER NOT NULL,
    part TEXT NOT NULL,
    probability REAL NOT NULL,
    segment TEXT NOT NULL,
    PRIMARY KEY (seed, number)
);
CREATE TABLE coding_codebooks (
    key TEXT PRIMARY KEY,
    label TEXT NOT NULL,
    content TEXT NOT NULL,
    given INTEGER NOT NULL
);
CREATE TABLE human_codes (
    number INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL,
    item INTEGER NOT NULL,
    coder TEXT NOT NULL,
    category TEXT NOT NULL,
    wording TEXT NOT NULL,
    level INTEGER,
    codebook TEXT NOT NULL REFERENCES coding_codebooks,
    sheet TEXT,
    coded_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (seed, coder, item, category, wording),
    FOREIGN KEY (seed, item) REFERENCES coding_items
);
