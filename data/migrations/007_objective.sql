-- From this version on, an episode's settings can name the objective "ratings", which is the default
-- of live blocks. A version that was locked earlier was preregistered with the benchmark's, and keeps it.
ALTER TABLE studies ADD COLUMN keeps_benchmark INTEGER NOT NULL DEFAULT 0;
UPDATE studies SET keeps_benchmark = 1 WHERE locked_at IS NOT NULL;

-- A JSON object that gives the full formula of each analysis whose random terms `lock` wrote out.
-- It is NULL for a version that was locked earlier, whose formulas stand as they were typed.
ALTER TABLE studies ADD COLUMN formulas TEXT;
