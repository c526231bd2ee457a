#!/usr/bin/env bash
# Pin the dependencies of pyproject.toml in envs/, for every platform and Python from 3.11.
# It needs uv. Pins that still fit are kept; pass --upgrade to move them.
set -euo pipefail
cd "$(dirname "$0")/../envs"

pin() { uv pip compile ../pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate "$@"; }

pin --output-file requirements.txt "$@" >/dev/null
everything=$(mktemp)
trap 'rm "$everything"' EXIT
grep -hv '^-r' requirements.txt requirements-dev.txt >"$everything"
pin --all-extras --constraint requirements.txt --output-file "$everything" "$@" >/dev/null
{
  echo "-r requirements.txt"
  grep -vxFf requirements.txt "$everything"
} >requirements-dev.txt

# Snakemake copies an environment's file before it builds it, so the file cannot point at another.
{
  echo "# For \`--sdm conda\`. tools/pin_requirements.sh writes it from requirements.txt."
  printf '%s\n' "channels: [conda-forge]" "dependencies:" "  - python=3.11" "  - pip" "  - pip:"
  sed 's/^/      - /' requirements.txt
} >icimark.yaml
