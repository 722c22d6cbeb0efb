"""Turns a driver's complaint into one of our errors."""

import re

from nbsql.errors import DatabaseError, Error

OUR_OWN_CHECK = re.compile(r".*?nbsql: ([^'\"\n]*?\.) #")
REFUSED_WRITE = re.compile(r"read.?only|permission|denied|privilege|must be owner", re.IGNORECASE)
FIRST_WRITES = ("Tables", "Replace", "Transaction", "Bins")  # a warehouse writes the bins first


def error_for(stage: str, complaint: str) -> Error:
    complaint = complaint.strip()
    if check := OUR_OWN_CHECK.match(complaint):
        return Error(check[1])
    before_the_statement = re.split(r"\n\s*(?:LINE \d|\n)", complaint)[0]
    cause = " ".join(before_the_statement.split())[:500]
    if stage in FIRST_WRITES and REFUSED_WRITE.search(cause):
        cause += " To work without writing, keep the model in a file: --model NAME.json"
    return DatabaseError(f"The database refused the {stage} step: {cause}")
