CREATE TABLE selections (name TEXT PRIMARY KEY, description TEXT NOT NULL, ids TEXT NOT NULL);
