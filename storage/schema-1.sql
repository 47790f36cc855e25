-- Times are ISO 8601 in UTC, which sorts as text. Files are named by their SHA-256, in hex.

-- Tells this data folder's backups from another's.
CREATE TABLE identity AS SELECT random() AS number;

CREATE TABLE collections (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT UNIQUE,               -- NULL once deleted, until its rows are purged
    settings   TEXT NOT NULL,             -- JSON: what differs from the defaults
    generation INTEGER NOT NULL DEFAULT 1 -- raised by each swap of codebooks
);

-- A method's vocabulary, with all else that decides its signatures.
CREATE TABLE codebooks (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('current', 'next', 'retired')),
    method     TEXT NOT NULL,
    version    INTEGER NOT NULL,
    settings   TEXT NOT NULL,
    origin     TEXT NOT NULL CHECK (origin IN ('built-in', 'procedural', 'collection')),
    words      BLOB -- NULL: the built-in ones
);
CREATE INDEX codebooks_of_collection ON codebooks (collection);

-- Rows only grow, in the order of their commits, and a row's geometry never changes: a replaced shape gets a
-- new one.
CREATE TABLE shapes (
    row        INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    id         TEXT NOT NULL,
    name       TEXT NOT NULL,
    format     TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    sha256     TEXT NOT NULL,
    file       TEXT,          -- the upload; NULL where it is not kept
    mesh       TEXT NOT NULL, -- the working mesh
    mesh_error REAL NOT NULL,
    unit       REAL NOT NULL, -- millimetres in a unit of the upload; 0: not said
    vertices   INTEGER NOT NULL,
    triangles  INTEGER NOT NULL,
    area       REAL,
    volume     REAL,
    size_0     REAL,
    size_1     REAL,
    size_2     REAL,
    extent_0   REAL,
    extent_1   REAL,
    extent_2   REAL,
    parent     TEXT,             -- of a part: the id of the shape whose file holds it,
    count      INTEGER NOT NULL, -- and how often
    created_at TEXT NOT NULL,
    warning    TEXT,
    source     TEXT,
    metadata   TEXT NOT NULL,
    UNIQUE (collection, id)
);
CREATE INDEX shapes_by_name ON shapes (collection, name);
CREATE INDEX shapes_by_hash ON shapes (collection, sha256);
CREATE INDEX shapes_by_date ON shapes (collection, created_at);
CREATE INDEX shapes_by_parent ON shapes (collection, parent) WHERE parent IS NOT NULL;
CREATE INDEX shapes_by_file ON shapes (file) WHERE file IS NOT NULL;
CREATE INDEX shapes_by_mesh ON shapes (mesh);

-- For filters: each shape's format, and the leaves of its metadata, whose paths begin with a dot. An array gives
-- a row for each of its items.
CREATE TABLE attributes (
    shape      INTEGER NOT NULL,
    path       TEXT NOT NULL,
    value      NOT NULL, -- a number, text, or a blob of attributes.h
    collection INTEGER NOT NULL,
    PRIMARY KEY (shape, path, value)
) WITHOUT ROWID;

-- The shapes that have a value, in blocks of 1024 rows, so that half a million of them take a thousand steps to
-- read. `members` has the character 1 + row % 1024 for each: a set that plain SQL can add to and take from.
CREATE TABLE holders (
    collection INTEGER NOT NULL,
    path       TEXT NOT NULL,
    value      NOT NULL,
    block      INTEGER NOT NULL,
    members    TEXT NOT NULL,
    PRIMARY KEY (collection, path, value, block)
) WITHOUT ROWID;

CREATE TABLE signatures (
    codebook INTEGER NOT NULL,
    shape    INTEGER NOT NULL,
    bytes    BLOB NOT NULL, -- empty where the method means nothing on the shape
    UNIQUE (codebook, shape)
);

-- What memory holds of each shape, apart from the rest so that it loads quickly.
CREATE TABLE entries (
    collection INTEGER NOT NULL,
    shape      INTEGER NOT NULL,
    bytes      BLOB NOT NULL,
    PRIMARY KEY (collection, shape)
) WITHOUT ROWID;

-- The latest shapes to be added, changed or removed. Memory follows the database by reading them.
CREATE TABLE changes (
    serial     INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    shape      INTEGER NOT NULL
);

CREATE TABLE tasks (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    collection  INTEGER NOT NULL,
    name        TEXT NOT NULL, -- the collection's, which may be gone
    kind        TEXT NOT NULL,
    lane        TEXT,          -- a collection's tasks of one lane run in order
    key         TEXT,          -- the id of the key that asked for it
    status      TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'succeeded', 'failed', 'canceled')),
    created_at  TEXT NOT NULL,
    finished_at TEXT,
    input       TEXT NOT NULL,
    outcome     TEXT           -- the result or the error
);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_by_name ON tasks (name);
CREATE INDEX tasks_by_key ON tasks (key) WHERE key IS NOT NULL;
CREATE INDEX tasks_by_lane ON tasks (collection, lane) WHERE status = 'queued';
CREATE INDEX tasks_by_end ON tasks (finished_at);

-- The uploads that queued tasks wait to read.
CREATE TABLE task_files (
    task INTEGER NOT NULL,
    file TEXT NOT NULL,
    PRIMARY KEY (task, file)
) WITHOUT ROWID;
CREATE INDEX task_files_by_file ON task_files (file);

CREATE TABLE keys (
    id          TEXT PRIMARY KEY,
    hash        TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    role        TEXT NOT NULL CHECK (role IN ('search', 'write', 'admin')),
    geometry    INTEGER NOT NULL,
    collections TEXT, -- a JSON list; NULL: all
    filter      TEXT,
    rate        REAL NOT NULL,
    created_at  TEXT NOT NULL,
    expires_at  TEXT,
    revoked_at  TEXT
);

-- Duplicates, as they were last grouped. A shape that has gone since is left out when they are read.
CREATE TABLE groupings (
    collection INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE,
    grouped_at TEXT NOT NULL
);

CREATE TABLE duplicates (
    shape      INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL REFERENCES groupings ON DELETE CASCADE,
    group_id   INTEGER NOT NULL, -- the row of its first shape
    twin       INTEGER NOT NULL, -- equal among the shapes that are identical
    evidence   BLOB              -- a Match from the group's leader; NULL: it has the leader's content
);
CREATE INDEX duplicates_by_group ON duplicates (collection, group_id, shape, twin);

-- The mirror images, other sizes and variants of a group, best first.
CREATE TABLE relatives (
    collection INTEGER NOT NULL REFERENCES groupings ON DELETE CASCADE,
    group_id   INTEGER NOT NULL,
    shape      INTEGER NOT NULL,
    score      REAL,
    similarity REAL,
    evidence   BLOB NOT NULL
);
CREATE INDEX relatives_by_group ON relatives (collection, group_id);

-- A group is dismissed while all its shapes are here.
CREATE TABLE dismissals (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    id         TEXT NOT NULL,
    sha256     TEXT NOT NULL,
    PRIMARY KEY (collection, id)
) WITHOUT ROWID;

-- Files that lost a user, and go if it was their last.
CREATE TABLE released_files (file TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE VIEW used_files (file) AS
    SELECT file FROM shapes WHERE file IS NOT NULL
    UNION ALL SELECT mesh FROM shapes
    UNION ALL SELECT file FROM task_files;

CREATE TRIGGER shape_changed AFTER UPDATE ON shapes BEGIN
    INSERT INTO changes (collection, shape) VALUES (new.collection, new.row);
END;

CREATE TRIGGER shape_removed AFTER DELETE ON shapes BEGIN
    DELETE FROM attributes WHERE shape = old.row;
    DELETE FROM entries WHERE collection = old.collection AND shape = old.row;
    DELETE FROM signatures WHERE shape = old.row
        AND codebook IN (SELECT id FROM codebooks WHERE collection = old.collection);
    INSERT OR IGNORE INTO released_files SELECT old.mesh UNION SELECT old.file WHERE old.file IS NOT NULL;
    INSERT INTO changes (collection, shape) VALUES (old.collection, old.row);
END;

CREATE TRIGGER attribute_added AFTER INSERT ON attributes BEGIN
    INSERT INTO holders VALUES (new.collection, new.path, new.value, new.shape / 1024, char(1 + new.shape % 1024))
        ON CONFLICT DO UPDATE SET members = members || excluded.members;
END;

CREATE TRIGGER attribute_removed AFTER DELETE ON attributes BEGIN
    DELETE FROM holders WHERE members = char(1 + old.shape % 1024)
        AND (collection, path, value, block) = (old.collection, old.path, old.value, old.shape / 1024);
    UPDATE holders SET members = replace(members, char(1 + old.shape % 1024), '')
        WHERE (collection, path, value, block) = (old.collection, old.path, old.value, old.shape / 1024);
END;

CREATE TRIGGER entry_written AFTER INSERT ON entries BEGIN
    INSERT INTO changes (collection, shape) VALUES (new.collection, new.shape);
END;

CREATE TRIGGER task_ended AFTER UPDATE OF status ON tasks BEGIN
    INSERT OR IGNORE INTO released_files SELECT file FROM task_files WHERE task = new.id;
    DELETE FROM task_files WHERE task = new.id;
END;
