{# An engine that can rename two tables at once never shows a gap. #}
{{ d.swap(table | ident, old | ident, new | ident) }};
