{# CLR types, such as geography, have no system name. #}
SELECT COALESCE(system_type_name, N'') FROM sys.dm_exec_describe_first_result_set({{ query | lit }}, NULL, 0)
ORDER BY column_ordinal
