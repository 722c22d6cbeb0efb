LEFT JOIN (
  {{ weights | indent }}
) {{ alias }} ON {{ matches }}
