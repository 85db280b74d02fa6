#!/usr/bin/env bash
# The commands of docs/guides/study.md.
source "$(dirname "$0")/../scripted/enter.sh"

elenchus run --config elenchus.yaml --protocol panel --dry-run
elenchus run --config elenchus.yaml --protocol panel --name panel
elenchus run --config elenchus.yaml --protocol peer --name peer
elenchus run --config elenchus.yaml --protocol vote --name vote

elenchus ledger panel --vote vote
elenchus ledger peer --vote vote
elenchus ledger peer --vote panel

elenchus replay panel --collapse-weight 2 --policy majority-changed --save-policy policy.json
elenchus run --config elenchus.yaml --protocol panel --policy policy.json --name stopped
