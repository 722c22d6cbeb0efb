SELECT {{ carried | join }}, d.cell
FROM (SELECT {{ carried | join }}, attribute, {{ val }} AS val FROM Vals {{ barrier }}) c
JOIN Dictionary d ON d.attribute = c.attribute AND d.val = c.val
