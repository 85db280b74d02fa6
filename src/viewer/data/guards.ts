import { basename } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import { createGuard, type Guard, type GuardDecision } from '../../guard/guard.ts';
import { type GuardFile, readGuardFile } from '../../guard/guard-file.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { Roster } from '../../runs/planning/roster.ts';
import { findRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { asSetupError, PATIENCE } from '../../workflows/guard/load.ts';
import { SourceError } from '../api/source.ts';
import type { GuardEntry } from '../api/views.ts';
import { Memo } from './memo.ts';
import { hardens } from './studies.ts';

interface Offered extends Pick<GuardEntry, 'id' | 'name' | 'origin'> {
  file: GuardFile;
}

const OPEN_GUARDS = 3;

/** The guards that the page may try: those named at the start, and those that the store recorded. */
export class Guards {
  private readonly paths: string[];
  private readonly roster: Roster;
  private readonly open = new Memo<Guard>(OPEN_GUARDS);

  /** Aliases come from `options` alone: a store from elsewhere must not choose where keys go. */
  constructor(paths: string[], options: RunOptions, context: RunContext) {
    this.paths = paths;
    this.roster = new Roster({ ...PATIENCE, ...options }, setupContext(context, options.offline));
  }

  async list(store: Store): Promise<GuardEntry[]> {
    return (await this.offered(store)).map(({ file, ...entry }) => ({
      ...entry,
      rules: file.rules.length,
      threshold: file.threshold,
      embedder: file.embedder,
    }));
  }

  async check(store: Store, id: string, prompt: string): Promise<GuardDecision> {
    if (prompt.trim() === '') throw new ElenchusError('usage', 'The prompt is empty.');
    const { file } = (await this.offered(store)).find((guard) => guard.id === id) ?? {};
    if (!file)
      throw new SourceError('missing', 'There is no such guard. Name its file with --guard.');
    try {
      const guard = await this.open.get(id, digest(file), async () =>
        createGuard(file, await this.roster.pool.openEmbedder(file.embedder)),
      );
      return await guard.check(prompt);
    } catch (error) {
      throw asSetupError(error);
    }
  }

  close(): Promise<void> {
    return this.roster.pool.close();
  }

  private async offered(store: Store): Promise<Offered[]> {
    const guards: Offered[] = [];
    for (const [index, path] of this.paths.entries()) {
      const file = await readGuardFile(path);
      guards.push({ id: `file:${index}`, name: basename(path), origin: 'file', file });
    }
    for (const { name, record } of await hardens(store)) {
      const file = record.design?.guard;
      if (file) guards.push({ id: `harden:${name}`, name, origin: 'harden', file });
    }
    for (const name of await store.runs.names()) {
      const definition = (await findRun(store, name))?.definition;
      const file = definition?.kind === 'debated' && definition.settings.guard;
      if (file) guards.push({ id: `run:${name}`, name, origin: 'run', file });
    }
    return guards;
  }
}
