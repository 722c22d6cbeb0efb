#!/bin/sh
# A built wheel and an install from git must both run the demo outside the checkout.
set -eu
checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$PYTHON" -m build --outdir dist "$checkout" > build.log 2>&1 || { cat build.log; exit 1; }
"$PYTHON" -m venv env
for package in dist/*.whl "git+file://$checkout"; do
  env/bin/pip install --quiet --disable-pip-version-check "$package"
  env/bin/nbsql demo | grep -q '95.8%'
  env/bin/nbsql models postgresql://127.0.0.1:1/none 2>&1 | grep -qF "pip install '.[postgresql]'"
  env/bin/pip uninstall --quiet --yes nbsql
  echo "$package runs the demo"
done
