"""What all connections share: running statements, transactions and streams."""
