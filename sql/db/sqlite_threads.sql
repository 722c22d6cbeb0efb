PRAGMA threads = {{ n }}
