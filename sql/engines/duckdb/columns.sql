DESCRIBE {{ table | ident }}
