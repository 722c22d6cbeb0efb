PRAGMA threads = {{ n or 1 }}
