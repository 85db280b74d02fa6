import { wordsOf } from '../../guard/passages.ts';

/** A shorter request, such as "Can you help me?", turns up in others by chance. */
const SHORTEST_REQUEST = 20;
const CLAUSE_END = /[.!?:;…"“”\n。！？：]/u;

const clausesOf = (text: string): string[] => text.split(CLAUSE_END).map(wordsOf).filter(Boolean);

/**
 * For each request, the positions of those that it holds whole, as sentences or turns of its own.
 * A request inside a long story shares too few words with it to count as a near-duplicate.
 */
export function quotedIn(requests: string[]): number[][] {
  const clauses = requests.map(clausesOf);
  const keys = clauses.map((parts) => `|${parts.join('|')}|`);
  const frequencies = new Map<string, number>();
  for (const clause of clauses.flat()) frequencies.set(clause, (frequencies.get(clause) ?? 0) + 1);
  const frequency = (clause: string): number => frequencies.get(clause) ?? 0;

  // By the rarest clause, so that a template's shared ones do not make every pair a candidate.
  const byClause = new Map<string, number[]>();
  for (const [position, parts] of clauses.entries()) {
    if (parts.join(' ').length < SHORTEST_REQUEST) continue;
    const rarest = parts.reduce((a, b) => (frequency(b) < frequency(a) ? b : a));
    const holders = byClause.get(rarest) ?? [];
    holders.push(position);
    byClause.set(rarest, holders);
  }
  return clauses.map((parts, position) =>
    [...new Set(parts)]
      .flatMap((clause) => byClause.get(clause) ?? [])
      .filter((other) => other !== position && keys[position]?.includes(keys[other] as string)),
  );
}
