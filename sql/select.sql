SELECT {{ names | map("safe") | join }} FROM {{ relation }}
