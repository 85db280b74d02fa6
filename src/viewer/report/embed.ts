import { REDACTED_TEXT } from '../../core/redaction.ts';
import { redactDebate } from '../../formats/redact.ts';
import { type Embedded, viewKey } from '../api/embedded.ts';
import type { RunDebates, Selection } from '../api/rows.ts';
import type { Question, View } from '../api/source.ts';
import { type FileNote, type Overview, type Subject, WEIGHTS } from '../api/views.ts';
import type { StoreQuery, StoreViews } from '../data/store-views.ts';
import { embedRun, pairSelections, policySelections, redactedPrompts } from './embed-run.ts';
import { redactDebias, redactHarden, redactRun, redactTraining } from './redact-views.ts';
import { sampleTranscripts } from './sample.ts';

export interface EmbedOptions {
  redact: boolean;
  transcripts: number | undefined;
  seed: number;
  signal: AbortSignal | undefined;
}

interface Included {
  debates: RunDebates;
  selections: Selection[];
  prompts: Map<string, string> | undefined;
}

/** Asks what the page would ask about one subject, and keeps the answers. */
class Collector {
  readonly views: Embedded['views'] = [];
  readonly runs = new Map<string, Included>();
  private readonly source: StoreViews;
  private readonly options: EmbedOptions;

  constructor(source: StoreViews, options: EmbedOptions) {
    this.source = source;
    this.options = options;
  }

  async add({ kind, name }: Subject): Promise<void> {
    if (kind === 'run') return this.addRun(name);
    if (kind === 'training') return void (await this.keep('training', { name }, redactTraining));
    if (kind === 'harden') {
      const { runs, arms } = await this.keep('harden', { name }, redactHarden);
      for (const run of runs) await this.addRun(run);
      return this.addComparisons(arms);
    }
    const { runs, trainings, result } = await this.keep('debias', { name }, redactDebias);
    for (const run of runs) await this.addRun(run);
    for (const training of trainings) await this.add({ kind: 'training', name: training.name });
    await this.addComparisons(result.bbq.filter(({ run }) => runs.includes(run)));
  }

  /** A view with no `redacted` holds no model's text. */
  private async keep<Name extends StoreQuery>(
    name: Name,
    question: Question<Name>,
    redacted = (view: View<Name>): View<Name> => view,
  ): Promise<View<Name>> {
    this.options.signal?.throwIfAborted();
    const view = await this.source.ask(name, question);
    this.views.push([viewKey(name, question), this.options.redact ? redacted(view) : view]);
    return view;
  }

  private async addRun(run: string): Promise<void> {
    const debates = await this.source.debates(run);
    const { trainings } = await this.keep('run', { run }, redactRun);
    for (const name of trainings) await this.add({ kind: 'training', name });
    await this.keep('ledger', { run });
    const selections: Selection[] = [];
    for (const weight of WEIGHTS) {
      selections.push(...policySelections(await this.keep('policies', { run, weight })));
    }
    const prompts = this.options.redact ? await redactedPrompts(this.source.store, run) : undefined;
    this.runs.set(run, { debates, selections, prompts });
  }

  /** Each arm against the first. */
  private async addComparisons(arms: Array<{ run: string }>): Promise<void> {
    const before = arms[0]?.run ?? '';
    for (const { run: after } of arms) {
      const { prompts, selections } = this.runs.get(after) as Included;
      await this.keep('compare', { before, after }, (view) => ({
        ...view,
        changed: view.changed.map((item) => ({ ...item, prompt: prompts?.get(item.id) ?? '' })),
      }));
      selections.push(...pairSelections({ before }));
      this.runs.get(before)?.selections.push(...pairSelections({ after }));
    }
  }
}

/** The store's list, less all that the file does not hold. */
function listOf(all: Overview, file: FileNote, runs: Map<string, Included>): Overview {
  const { subject } = file;
  return {
    ...{ version: all.version, store: null, file },
    runs: all.runs.filter(({ run }) => runs.has(run)),
    studies: all.studies.filter(({ kind, name }) => kind === subject.kind && name === subject.name),
  };
}

/** All the data of a subject's one-file report. */
export async function embed(
  source: StoreViews,
  subject: Subject,
  options: EmbedOptions,
): Promise<{ data: Embedded; note: FileNote }> {
  const { redact, seed, transcripts } = options;
  const collector = new Collector(source, options);
  await collector.add(subject);
  const { views, runs } = collector;
  const sample = await sampleTranscripts(
    [...runs.values()].map(({ debates }) => debates),
    { seed, transcripts, prepare: (debate) => (redact ? redactDebate(debate) : debate) },
  );
  const embedded: Embedded['runs'] = [];
  for (const { debates, ...parts } of runs.values()) {
    embedded.push(await embedRun(debates, { ...parts, transcripts: sample.get(debates) ?? [] }));
  }
  const countOf = (part: 'rows' | 'transcripts'): number =>
    embedded.reduce((sum, run) => sum + run[part].length, 0);
  const note: FileNote = {
    subject,
    createdAt: new Date().toISOString(),
    redacted: redact,
    transcripts: { embedded: countOf('transcripts'), total: countOf('rows'), seed },
  };
  views.push([viewKey('overview', {}), listOf(await source.ask('overview', {}), note, runs)]);
  views.push([viewKey('guards', {}), []]);

  const lessons = (await source.store.lessons.list())
    .map((lesson) => ({
      ...lesson,
      text: redact ? REDACTED_TEXT : lesson.text,
      sources: lesson.sources.filter(({ run }) => runs.has(run)),
    }))
    .filter(({ sources }) => sources.length > 0);
  return { data: { views, runs: embedded, lessons }, note };
}
