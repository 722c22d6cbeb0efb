{# An engine that can rename two tables at once never shows a gap. #}
CREATE TABLE IF NOT EXISTS {{ table | ident }} LIKE {{ new | ident }};
{{ d.swap(table | ident, old | ident, new | ident) }};
