#!/usr/bin/env bash
exec elenchus guard serve --config elenchus.yaml --upstream "$ENDPOINT" \
  --guard hardened/bot/guard.json --system @hardened/bot/system-prompt.txt --memory vector "$@"
