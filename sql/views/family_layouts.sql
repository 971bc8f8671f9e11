-- The family of each layout of columns. A layout joins the most similar commoner one, if the cosine
-- of their terms is at least 0.6. Only the 30 commonest layouts with each term are candidates.
-- family_id: The id of a table with the family's commonest layout.
-- table_count: How many current tables have it.
CREATE VIEW family_layouts AS
WITH RECURSIVE layouts AS MATERIALIZED (
    SELECT
        wiki, layout, any_value(subject_style) AS style, count(*) AS table_count,
        min(table_id) AS first_table,
        row_number() OVER (ORDER BY count(*) DESC, wiki, layout) AS rank
    FROM stored.table_families
    GROUP BY wiki, layout
),
mentions AS (
    SELECT wiki, layout, unnest(terms) AS term, unnest(weights) AS weight
    FROM stored.table_families
),
weighted AS (
    SELECT
        wiki, rank, style, hash(term) AS term,
        sum(weight) / sqrt(sum(sum(weight) * sum(weight)) OVER (PARTITION BY rank)) AS weight
    FROM mentions JOIN layouts USING (wiki, layout)
    GROUP BY wiki, rank, style, mentions.term
),
terms AS MATERIALIZED (
    -- Each comes with its layout's whole vector, so that the many pairs are never held in memory.
    SELECT
        wiki, rank, style, list(term) AS terms, list(weight) AS weights, unnest(terms) AS shared
    FROM weighted
    GROUP BY wiki, rank, style
),
commonest AS MATERIALIZED (
    FROM terms QUALIFY row_number() OVER (PARTITION BY wiki, shared ORDER BY rank) <= 30
),
likeness AS (
    SELECT
        own.rank, other.rank AS parent,
        round(list_dot_product(own.weights, [
            coalesce(other.weights[list_position(other.terms, each)], 0) FOR each IN own.terms
        ]), 6) AS cosine
    FROM terms AS own JOIN commonest AS other USING (wiki, shared)
    WHERE other.rank < own.rank AND (own.style = other.style OR '' IN (own.style, other.style))
),
parents AS MATERIALIZED (
    SELECT rank, first(parent ORDER BY cosine DESC, parent) AS parent
    FROM likeness
    WHERE cosine >= 0.6
    GROUP BY rank
),
members AS (
    SELECT rank, first_table AS family_id FROM layouts ANTI JOIN parents USING (rank)
    UNION ALL
    SELECT parents.rank, family_id FROM parents JOIN members ON parent = members.rank
)
SELECT wiki, layout, family_id, table_count FROM members JOIN layouts USING (rank)
