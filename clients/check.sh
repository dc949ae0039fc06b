#!/usr/bin/env bash
# Checks the ADK services and ADK's REST API against the real ADK packages, which the default install leaves out.
# Needs Python 3.10 or later, and Chromium on the PATH. Arguments go to Vitest.
set -euo pipefail
cd "$(dirname "$0")/.."

JS_PACKAGES='@google/adk@2.0.0'
PYTHON_PACKAGES='google-adk==2.17.1 mypy==2.5.0 pytest==9.2.0 ruff==0.17.8'

work=clients/.check
bin=$work/venv/bin

npm run --silent setup
npx tsc --project tsconfig.types.json
mkdir -p $work
if [ "$(cat $work/installed 2>/dev/null)" != "$JS_PACKAGES $PYTHON_PACKAGES" ]; then
  echo '{"private": true, "type": "module"}' > $work/package.json
  npm install --prefix $work --no-package-lock --no-audit --no-fund --ignore-scripts $JS_PACKAGES
  python3 -m venv $work/venv
  $bin/pip install --quiet --disable-pip-version-check $PYTHON_PACKAGES
  echo "$JS_PACKAGES $PYTHON_PACKAGES" > $work/installed
fi

# The examples run as a user's copy would: beside ADK, on the built and installed packages.
$bin/pip install --quiet --disable-pip-version-check ./clients/python
rm -rf $work/node_modules/recado
mkdir $work/node_modules/recado
cp -R package.json dist $work/node_modules/recado
cp examples/adk/agent.ts $work

npx tsc --project clients
$bin/ruff check --no-cache --config clients/python/pyproject.toml clients/python examples/adk
$bin/ruff format --no-cache --config clients/python/pyproject.toml --check clients/python examples/adk
$bin/mypy --strict --cache-dir $work/mypy clients/python/src examples/adk/agent.py
npx vitest run --config clients/vitest.config.ts "$@"
