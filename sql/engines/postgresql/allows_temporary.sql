{# A standby's transactions are read-only too. #}
SELECT HAS_DATABASE_PRIVILEGE(CURRENT_DATABASE(), 'TEMPORARY') AND CURRENT_SETTING('transaction_read_only') = 'off'
