def unconfirmed(statements):
    return set()
