KILL QUERY {{ thread }}
