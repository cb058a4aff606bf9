CREATE TABLE reviews (
    run INTEGER PRIMARY KEY REFERENCES runs,
    job TEXT NOT NULL,
    state TEXT,
    touched INTEGER NOT NULL
);
CREATE TABLE cards (
    run INTEGER NOT NULL REFERENCES runs,
    key TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (run, key)
);
CREATE TABLE rulings (
    category TEXT NOT NULL,
    scale TEXT NOT NULL,
    text_digest TEXT NOT NULL,
    segment TEXT NOT NULL,
    level INTEGER,
    author TEXT NOT NULL,
    ruled_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (category, scale, text_digest)
);
