-- Times are UTC, as 2026-01-31T09:30:00.000Z.

-- One row per version of a study. An import has no definition.
CREATE TABLE studies (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    hash       TEXT NOT NULL,
    design_key TEXT NOT NULL,
    definition TEXT,
    created_at TEXT NOT NULL,
    locked_at  TEXT,
    UNIQUE (name, version),
    UNIQUE (name, hash)
) STRICT;

-- Anonymous counts, which an erasure does not lower.
CREATE TABLE counts (
    study    TEXT NOT NULL,
    source   TEXT NOT NULL,
    enrolled INTEGER NOT NULL DEFAULT 0,
    declined INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (study, source)
) STRICT, WITHOUT ROWID;

-- Parameter sets and simulator settings as JSON, each stored once.
CREATE TABLE documents (
    id   INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    study_id    INTEGER NOT NULL REFERENCES studies,
    source      TEXT NOT NULL CHECK (source IN ('human', 'imported', 'simulated', 'model')),
    status      TEXT NOT NULL CHECK (status IN ('active', 'completed', 'dropped')),
    list        TEXT NOT NULL,
    channel     TEXT NOT NULL,
    started_at  TEXT NOT NULL,
    updated_at  TEXT NOT NULL,
    excluded    TEXT NOT NULL DEFAULT '', -- the reason
    quality     TEXT NOT NULL DEFAULT '{}',
    draft       TEXT,
    seed        INTEGER,
    plan        TEXT,
    params_id   INTEGER REFERENCES documents,
    rows_digest TEXT -- of an imported participant, to notice a repeat
) STRICT;
CREATE INDEX sessions_by_study ON sessions (study_id, source);

-- Outside ids, apart from the answers. The key is the id as it is compared.
CREATE TABLE identities (
    session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    study      TEXT NOT NULL,
    source     TEXT NOT NULL,
    key        TEXT NOT NULL,
    outside_id TEXT NOT NULL,
    UNIQUE (study, source, key)
) STRICT;

-- One row per confirmed page, or per imported row.
CREATE TABLE pages (
    session_id   INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number       INTEGER NOT NULL,
    block        TEXT NOT NULL,
    trial        INTEGER NOT NULL,
    vignette     TEXT NOT NULL,
    event        TEXT NOT NULL,
    untold       INTEGER NOT NULL,
    role         TEXT NOT NULL,
    episode      TEXT NOT NULL,
    step         INTEGER NOT NULL,
    events       TEXT NOT NULL,
    answers      TEXT NOT NULL, -- JSON: [{"item", "value", "ms"}]
    derived      TEXT NOT NULL, -- JSON: factor levels and scores
    shown_at     TEXT NOT NULL,
    first_key_ms INTEGER,
    confirm_ms   INTEGER,
    PRIMARY KEY (session_id, number)
) STRICT, WITHOUT ROWID;

-- The answers one to a row, for anyone who reads the store with SQL.
CREATE VIEW answers AS
SELECT session_id, number AS page, block, trial, vignette, event, episode, step,
       json_extract(a.value, '$.item') AS item,
       json_extract(a.value, '$.value') AS value,
       json_extract(a.value, '$.ms') AS ms
FROM pages, json_each(pages.answers) AS a;

CREATE TABLE episodes (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id   INTEGER REFERENCES sessions ON DELETE CASCADE,
    block        TEXT,
    policy       TEXT NOT NULL,
    persona      TEXT NOT NULL,
    params_id    INTEGER NOT NULL REFERENCES documents,
    settings_id  INTEGER NOT NULL REFERENCES documents,
    opening      TEXT NOT NULL, -- JSON: seed, traits and starting state
    created_at   TEXT NOT NULL,
    steps        INTEGER NOT NULL,
    harms        INTEGER NOT NULL,
    reward       REAL NOT NULL,
    final_trust  REAL NOT NULL,
    largest_fall REAL NOT NULL,
    UNIQUE (session_id, block)
) STRICT;

CREATE TABLE steps (
    episode_id    INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
    step          INTEGER NOT NULL,
    event         TEXT NOT NULL,
    risk_estimate REAL NOT NULL,
    progress      REAL NOT NULL,
    trust         REAL NOT NULL,
    valence       REAL NOT NULL,
    arousal       REAL NOT NULL,
    threshold     REAL NOT NULL,
    blame         REAL NOT NULL,
    reward        REAL NOT NULL,
    done          INTEGER NOT NULL,
    told          TEXT, -- JSON: the words as a participant saw them
    PRIMARY KEY (episode_id, step)
) STRICT, WITHOUT ROWID;

CREATE TABLE fits (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    params_id  INTEGER NOT NULL REFERENCES documents,
    sources    TEXT NOT NULL, -- joined by commas
    data_hash  TEXT NOT NULL,
    details    TEXT NOT NULL, -- JSON: how it was fitted, and its checks
    created_at TEXT NOT NULL,
    stale      INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE fit_sessions (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    fit_id     INTEGER NOT NULL REFERENCES fits,
    PRIMARY KEY (session_id, fit_id)
) STRICT, WITHOUT ROWID;

-- Exclusions made or lifted by hand. An empty reason lifts one.
CREATE TABLE exclusions (
    id         INTEGER PRIMARY KEY,
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    replaced   TEXT NOT NULL,
    reason     TEXT NOT NULL,
    changed_at TEXT NOT NULL
) STRICT;

-- That someone was erased, and nothing about them.
CREATE TABLE erasures (
    id         INTEGER PRIMARY KEY,
    session_id INTEGER NOT NULL,
    study      TEXT NOT NULL,
    source     TEXT NOT NULL,
    withdrew   INTEGER NOT NULL, -- by the participant's own hand
    erased_at  TEXT NOT NULL,
    scrubbed   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A backup holds each session up to last_session that was not erased before it.
CREATE TABLE backups (
    id           INTEGER PRIMARY KEY,
    path         TEXT NOT NULL,
    last_session INTEGER NOT NULL,
    last_erasure INTEGER NOT NULL,
    created_at   TEXT NOT NULL
) STRICT;
