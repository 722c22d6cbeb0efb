DELETE FROM {{ table | ident }}
WHERE {{ condition | indent }}
