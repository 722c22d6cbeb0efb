DESCRIBE {{ rows }}
