{# The line break ends any comment that closes --query. #}
(
  {{ select }}
)
