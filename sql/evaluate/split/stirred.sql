SELECT t.*, {{ stirred }} AS nbsql_draw{{ step }} FROM {{ rows }} t
