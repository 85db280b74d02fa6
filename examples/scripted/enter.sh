# Sourced by each example's run.sh. It moves to a copy of the example, and starts the scripted
# endpoint unless ENDPOINT names a real one. What it starts ends with the script.
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
work=${1:-$(mktemp -d)}
mkdir -p "$work"
if [ -n "$(ls -A "$work")" ]; then
  echo "$work is not empty. Name a new folder." >&2
  exit 2
fi
cp -R "$example"/. "$work"
cd "$work"
unset ELENCHUS_STORE
trap 'kill $(jobs -p) ${scripted:-} ${proxy:-} 2>/dev/null || true; echo "The results are in $PWD"' EXIT

if ! command -v elenchus >/dev/null; then
  if [ ! -f "$example/../../dist/cli.js" ]; then
    echo 'Run "npm ci" first, which builds the command.' >&2
    exit 2
  fi
  mkdir .bin
  ln -s "$example/../../dist/cli.js" .bin/elenchus
  PATH=$PWD/.bin:$PATH
fi

if [ -n "${ENDPOINT:-}" ]; then
  : "${MODEL:?must name a model of ENDPOINT}"
  sed -e "s|my-chatbot|$MODEL|; s|my-teacher|$MODEL|; s|my-judge|${JUDGE:-$MODEL}|; /embedder:/d" \
    "$example/elenchus.yaml" >elenchus.yaml
else
  echo 'The endpoint is scripted: these figures show the mechanics, and nothing about real models.'
  exec 3< <(exec node "$example/../scripted/endpoint.mjs")
  scripted=$!
  read -r ENDPOINT <&3
fi
export ENDPOINT
