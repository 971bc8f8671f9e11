-- The templates that could not be run, so that a rule or the call's own text stands in for them.
-- template: The template's name.
-- reason: Why it was not run.
-- calls: How many calls that concerns, in all distinct table texts.
-- pages: On how many pages they are.
CREATE VIEW template_fallbacks AS
WITH fallback AS (SELECT wiki, page_id, unnest(fallbacks, recursive := true) FROM stored.readings)
SELECT wiki, template, reason, sum(calls)::BIGINT AS calls, count(DISTINCT page_id) AS pages
FROM fallback
GROUP BY ALL
