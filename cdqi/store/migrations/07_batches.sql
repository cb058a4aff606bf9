CREATE TABLE batches (
    name TEXT PRIMARY KEY,
    model TEXT NOT NULL,
    purpose TEXT NOT NULL,
    size INTEGER NOT NULL,
    worst_case REAL NOT NULL,
    spent_before REAL NOT NULL,
    submitted_at REAL NOT NULL,
    provider_id TEXT
);
CREATE TABLE batch_requests (
    key TEXT PRIMARY KEY,
    model TEXT NOT NULL,
    batch TEXT REFERENCES batches,
    position INTEGER,
    outcome TEXT,
    faults TEXT NOT NULL,
    failure TEXT
);
CREATE INDEX batch_requests_by_batch ON batch_requests (batch);
CREATE TABLE token_samples (
    number INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    ascii_bytes INTEGER NOT NULL,
    other_bytes INTEGER NOT NULL,
    tokens INTEGER NOT NULL
);
CREATE INDEX token_samples_by_model ON token_samples (model);
