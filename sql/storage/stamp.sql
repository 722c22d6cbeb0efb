{# The other rows of the table say that there is a model, so this one is never added without them. #}
-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO {{ info | ident }} (seq, item, name)
SELECT {{ seq }}, 'fitted_at', {{ seconds }} FROM {{ info | ident }} WHERE item = 'format'
