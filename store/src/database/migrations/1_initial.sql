-- An index on `x + 0` or `x || ''` serves the look-ups that are written so, and no other index can. PostgreSQL
-- would otherwise scan a whole index that has `x` as a later column, if it made its plan while the table was small.
-- Where the other side is a column, write it the same way: SQLite does not use such an index against a typed value.

-- One row. Every writer locks it first, so writes commit in the order of their revisions.
CREATE TABLE store_state (
    revision BIGINT NOT NULL,
    documents_revision BIGINT NOT NULL,
    profiles_revision BIGINT NOT NULL,
    seeded BIGINT NOT NULL
);
INSERT INTO store_state VALUES (0, 0, 0, 0);

CREATE TABLE documents (
    collection TEXT NOT NULL,
    name TEXT NOT NULL,
    content_type TEXT NOT NULL,
    etag TEXT NOT NULL,
    modified_ms BIGINT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (collection, name)
);

-- The catalog: one row for each statement of each source, and rows that are derived from them.
-- `name` is the predicate's local name, and `key` the value in the form in which it is compared.
CREATE TABLE atoms (
    source TEXT NOT NULL,
    subject TEXT NOT NULL,
    name TEXT NOT NULL,
    predicate TEXT NOT NULL,
    key TEXT NOT NULL,
    number DOUBLE PRECISION,
    is_link BIGINT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX atoms_by_source ON atoms (source);
CREATE INDEX atoms_by_subject ON atoms (subject, name);
CREATE INDEX atoms_by_key ON atoms (key, name);
CREATE INDEX atoms_by_number ON atoms (name, number) WHERE number IS NOT NULL;

-- The property paths of all rules, as a tree whose root is 0. An empty `predicate` fits any namespace.
CREATE TABLE paths (
    id BIGINT PRIMARY KEY,
    parent BIGINT NOT NULL,
    name TEXT NOT NULL,
    predicate TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX paths_by_parent ON paths (parent, name);
CREATE INDEX paths_by_name ON paths ((name || ''));

-- Triggering rules, filed by an equality that they share and by the path and operator of a second test.
CREATE TABLE trigger_groups (
    id BIGINT PRIMARY KEY,
    anchor_path BIGINT NOT NULL,
    anchor_key TEXT NOT NULL,
    path BIGINT NOT NULL,
    operator TEXT NOT NULL,
    span DOUBLE PRECISION
) WITHOUT ROWID;
CREATE INDEX trigger_groups_by_anchor ON trigger_groups (anchor_path, anchor_key);

CREATE TABLE triggers (
    rule BIGINT NOT NULL,
    variable BIGINT NOT NULL,
    trigger_group BIGINT NOT NULL,
    key TEXT NOT NULL,
    number DOUBLE PRECISION,
    PRIMARY KEY (rule, variable)
) WITHOUT ROWID;
CREATE INDEX triggers_by_key ON triggers (trigger_group, key);
CREATE INDEX triggers_by_number ON triggers (trigger_group, number) WHERE number IS NOT NULL;

-- Dependent rules: conjunctions, shared by all feeds whose rules hold them.
CREATE TABLE rules (
    id BIGINT PRIMARY KEY,
    conjunction TEXT NOT NULL
) WITHOUT ROWID;

-- What each dependent rule selects, with a row for each resource of one binding that proves it.
CREATE TABLE matches (
    resource TEXT NOT NULL,
    rule BIGINT NOT NULL,
    witness TEXT NOT NULL,
    PRIMARY KEY (resource, rule, witness)
) WITHOUT ROWID;
CREATE INDEX matches_by_rule ON matches ((rule + 0));
CREATE INDEX matches_by_witness ON matches ((witness || ''));

-- Subscriptions and watches, as `subscriptions/NAME` and `watches/NAME`. Changes in (floor, head] are kept.
-- The row of a deleted feed stays, without a definition, so that its cursors never fit a later namesake.
CREATE TABLE feeds (
    name TEXT PRIMARY KEY,
    definition TEXT NOT NULL,
    has_profiles BIGINT NOT NULL,
    with_references BIGINT NOT NULL,
    origin BIGINT NOT NULL,
    floor BIGINT NOT NULL,
    head BIGINT NOT NULL,
    state TEXT NOT NULL,
    state_revision BIGINT NOT NULL,
    due BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX feeds_that_are_due ON feeds (due) WHERE due > 0;
CREATE INDEX feeds_with_profiles ON feeds (has_profiles) WHERE has_profiles = 1;

CREATE TABLE feed_rules (
    feed TEXT NOT NULL,
    rule BIGINT NOT NULL,
    PRIMARY KEY (feed, rule)
) WITHOUT ROWID;
CREATE INDEX feed_rules_by_rule ON feed_rules ((rule + 0));

-- The stored documents, as `COLLECTION/NAME`, that a watch reads.
CREATE TABLE feed_documents (
    feed TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (feed, document)
) WITHOUT ROWID;
CREATE INDEX feed_documents_by_document ON feed_documents (document);

-- What a feed has announced and not taken back. A member that is not `selected` is only referenced.
CREATE TABLE members (
    feed TEXT NOT NULL,
    resource TEXT NOT NULL,
    selected BIGINT NOT NULL,
    PRIMARY KEY (feed, resource)
) WITHOUT ROWID;
CREATE INDEX members_by_resource ON members ((resource || ''));

CREATE TABLE changes (
    feed TEXT NOT NULL,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (feed, revision)
);
