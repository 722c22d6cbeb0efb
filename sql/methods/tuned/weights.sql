-- Weights: each cell's, in whole units. Later passes repeat this statement with better ones.
{{ select }}
