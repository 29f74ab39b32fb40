#!/usr/bin/env bash
# Install the real programs that the second test suite needs into DIR (Linux x64), unless they are there.
#
#     install_tools.sh DIR
#
# Needs micromamba, npm and Python. Debian's gh, the oldest that is supported, comes from apt.
set -euo pipefail
folder=$(realpath -m "${1:?usage: install_tools.sh DIR}")
mkdir -p "$folder"
"$(dirname "$0")/install_opencode.sh" "$folder/opencode" > "$folder/opencode.env"
[[ -x $folder/conda/bin/ollama ]] ||
  micromamba create -y -q -p "$folder/conda" -c conda-forge 'ollama=0.24.0=cpu*' gh actionlint
[[ -d $folder/npm/node_modules ]] ||
  npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$folder/npm" \
    @modelcontextprotocol/server-everything@2026.8.31 @microsoft/jest-sarif@1.0.0-beta.0
[[ -x $folder/python/bin/pre-commit ]] || {
  python3 -m venv "$folder/python"
  "$folder/python/bin/pip" install -q gguf numpy jsonschema maturin mypy pre-commit ruff
}
