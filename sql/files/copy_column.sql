UPDATE {{ table | ident }} SET {{ copy }} = {{ original }}
