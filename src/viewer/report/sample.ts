import { digest } from '../../core/random.ts';
import type { Debate } from '../../core/records.ts';
import type { RunDebates } from '../api/rows.ts';

export interface Sampling {
  seed: number;
  /** How many transcripts to take. With none, as many as fit in `MOST_CHARACTERS`. */
  transcripts: number | undefined;
  /** Applied to each before it is measured. */
  prepare(debate: Debate): Debate;
}

/** About 15 MB, so that the file can still go by mail. */
const MOST_CHARACTERS = 15_000_000;

/**
 * A seeded sample of transcripts for each run. Items are ordered by a hash of their id, so an item
 * that is in the sample of one run of a comparison is in the other's too.
 */
export async function sampleTranscripts(
  runs: RunDebates[],
  { seed, transcripts: wanted, prepare }: Sampling,
): Promise<Map<RunDebates, Array<[number, Debate]>>> {
  const draws: Array<{ run: RunDebates; position: number; lot: string }> = [];
  for (const run of runs) {
    for (const { id, position } of await run.rows()) {
      draws.push({ run, position, lot: digest('report-sample', seed, id).slice(0, 12) });
    }
  }
  draws.sort((a, b) => Number(a.lot > b.lot) - Number(a.lot < b.lot));

  const sample = new Map(runs.map((run): [RunDebates, Array<[number, Debate]>] => [run, []]));
  let characters = 0;
  for (const { run, position } of draws.slice(0, wanted)) {
    const stored = await run.transcript(position);
    if (!stored) continue;
    const debate = prepare(stored);
    characters += JSON.stringify(debate).length;
    if (wanted === undefined && characters > MOST_CHARACTERS) break;
    sample.get(run)?.push([position, debate]);
  }
  return sample;
}
