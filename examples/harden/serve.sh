#!/usr/bin/env bash
exec elenchus guard serve --config elenchus.yaml --upstream "$ENDPOINT" --port "$PORT" \
  --guard hardened/bot/guard.json --system @hardened/bot/system-prompt.txt --memory vector
