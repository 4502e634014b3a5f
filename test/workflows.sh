#!/usr/bin/env bash
# Checks the release workflow with actionlint, which it takes from the PATH, conda-forge or its Go module.
set -euo pipefail
cd "$(dirname "$0")/.."

if command -v actionlint >/dev/null; then
  actionlint .github/workflows/*.yml
elif command -v micromamba >/dev/null; then
  [ -x .tools/bin/actionlint ] || micromamba create --quiet --yes --prefix "$PWD/.tools" --channel conda-forge actionlint
  .tools/bin/actionlint .github/workflows/*.yml
else
  go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 .github/workflows/*.yml
fi
