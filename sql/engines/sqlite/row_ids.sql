{# Apart, each is one step down the tree. Together they would be a scan. #}
SELECT
  COALESCE((SELECT MIN(_rowid_) FROM {{ table | ident }}), 0),
  COALESCE((SELECT MAX(_rowid_) FROM {{ table | ident }}), 0)
