SELECT class, freq FROM ({{ labelled }}) WHERE attribute = {{ prior }}
