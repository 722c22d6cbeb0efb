"""Models and evaluations as people read them: terminal, notebook and report."""
