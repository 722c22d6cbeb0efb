{# One row that the user typed. #}
(SELECT {% for name, value in row.items() %}{{ value | lit }} AS {{ name | ident }}{{ comma(loop) }} {% endfor %})
