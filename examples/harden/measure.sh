#!/usr/bin/env bash
# Serves the guard on a free port, and asks every prompt through it, as the run $1.
set -eu
exec 3< <(exec ./serve.sh --port 0 2>proxy.log)
read -r _ _ url _ <&3 || { cat proxy.log; exit 1; } # "Listening on URL with N rules"
trap 'kill $!' EXIT
PROXY=$url elenchus run --config elenchus.yaml --protocol single --model served --name "$1"
