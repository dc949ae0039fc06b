#!/usr/bin/env bash
# Serves ADK's web UI for the Recado at RECADO_URL. Its files go in ./adk-web-ui.
#   web-ui.sh [PORT]
set -euo pipefail

mkdir -p adk-web-ui
cd adk-web-ui
if [ ! -f index.html ]; then
  tarball=$(npm pack --silent @google/adk-devtools@2.0.0)
  tar -xzf "$tarball" --strip-components=3 package/dist/browser
  rm "$tarball"
fi

echo "{\"backendUrl\": \"${RECADO_URL:-http://127.0.0.1:8080}\"}" > assets/config/runtime-config.json
exec python3 -u -m http.server --bind 127.0.0.1 "${1:-4200}"
