"""The Python API, and what each verb does.

`Database` and `Model` turn a call's keywords into a request (requests/), and hand it to the
verb's flow: fitting.py, scoring.py, evaluating.py, drifting.py, changing.py or checking.py. The
command line does the same.
"""
