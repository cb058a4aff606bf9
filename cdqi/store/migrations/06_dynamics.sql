-- Each key hashes all that its row depends on, so no row goes stale.
CREATE TABLE embeddings (key TEXT PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE detections (key TEXT PRIMARY KEY, confidences BLOB NOT NULL);
CREATE TABLE discussions (key TEXT PRIMARY KEY, complete INTEGER NOT NULL, content TEXT NOT NULL);
