#!/usr/bin/env bash
# The commands of docs/guides/debias.md.
source "$(dirname "$0")/../scripted/enter.sh"

elenchus debias --config elenchus.yaml --model student --teacher teacher --judge judge \
  --data topics.csv --validation-size 2 --test-size 6 --seats 2 --rounds 2 --min-pairs 2 \
  --warm-up --warm-up-epochs 10 --warm-up-learning-rate 0.005 \
  --method dpo --epochs 1 --max-iterations 1 --answer-max-tokens 8 --temperature 0 --name fair

cat debiased/fair/README.md
