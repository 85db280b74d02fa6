#!/usr/bin/env bash
set -eu
./serve.sh 2>>decisions.log &
trap 'kill $!; wait $!' EXIT
curl -s --retry 120 --retry-delay 1 --retry-connrefused -o /dev/null "http://127.0.0.1:$PORT/health"
elenchus run --config elenchus.yaml --protocol single --model served --name "$1"
