{# For a temporary file, which a view of it would outlive. #}
CREATE OR REPLACE TABLE {{ table | ident }} AS
{{ rows }}
