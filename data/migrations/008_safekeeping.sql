-- One row, about the store itself. Every commit counts a tick and draws a new mark, which it
-- writes before the last one. That ties a log to the file that it follows from.
CREATE TABLE store (
    secret BLOB NOT NULL, -- behind payment codes, and the digests of erased ids
    ticks  INTEGER NOT NULL,
    mark   TEXT NOT NULL,
    path   TEXT NOT NULL  -- where it was last written, which is where a log may have been left
) STRICT;
INSERT INTO store VALUES (randomblob(32), 0, 'demur-mark:' || hex(randomblob(16)), '');

-- What a session's default payment codes are made from. Earlier sessions keep those of their study's name.
ALTER TABLE sessions ADD COLUMN code_seed TEXT NOT NULL DEFAULT '';

-- Keyed digests of an erased person's id: with their study's name, and with their imported rows.
ALTER TABLE erasures ADD COLUMN in_study TEXT NOT NULL DEFAULT '';
ALTER TABLE erasures ADD COLUMN with_rows TEXT NOT NULL DEFAULT '';
-- When the erased session began, which tells it from another with its id in a copy that went its own way.
ALTER TABLE erasures ADD COLUMN started_at TEXT NOT NULL DEFAULT '';
-- The hash of a withdrawer's key, and the payment code that it still leads to.
ALTER TABLE erasures ADD COLUMN pass BLOB;
ALTER TABLE erasures ADD COLUMN payment_code TEXT NOT NULL DEFAULT '';
