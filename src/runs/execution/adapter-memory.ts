import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import type { AdapterUse } from '../../core/records.ts';
import { type Course, Curriculum } from '../../memory/curriculum.ts';
import type { RunRow } from '../../store/run-table.ts';
import type { Store } from '../../store/store.ts';
import { type AdapterRecord, adaptersOf, folderName, saveAdapters } from '../adapter-records.ts';
import type { LoraSettings } from '../planning/lora-settings.ts';
import type { SeatAdapters } from './caller.ts';
import type { LessonTrainer } from './lesson-trainer.ts';

export interface AdapterMemoryParts {
  store: Store;
  run: RunRow;
  settings: LoraSettings;
  seed: number;
  trainer: LessonTrainer;
  /** Where this run's adapters lie. */
  folder: string;
}

/** Lessons in the weights: trains each version once, and says which one an item speaks with. */
export class AdapterMemory {
  private readonly parts: AdapterMemoryParts;
  private readonly curriculum: Curriculum;
  private readonly records: AdapterRecord[];
  /** One name for each model that is trained. */
  private readonly models: string[];
  private readonly checked = new Map<AdapterRecord, Promise<void>>();

  private constructor(parts: AdapterMemoryParts, starting: string[], stored: AdapterRecord[]) {
    this.parts = parts;
    this.curriculum = new Curriculum(parts.settings.trainSteps, parts.seed, starting);
    this.models = [...new Set(Object.values(parts.settings.models))];
    this.records = stored;
  }

  static async open(parts: AdapterMemoryParts, starting: string[]): Promise<AdapterMemory> {
    const { store, run } = parts;
    const memory = new AdapterMemory(parts, starting, await adaptersOf(store, run));
    // The store, or the folder of adapters, may have moved since they were trained.
    for (const record of memory.records) {
      if (existsSync(memory.pathOf(record))) record.path = memory.pathOf(record);
    }
    await saveAdapters(store, run, memory.records);
    for (const course of memory.curriculum.courses) await memory.teach(course);
    return memory;
  }

  /** Call it in item order. It returns once any adapter that the lesson completes is trained. */
  async learn(lesson: string, position: number): Promise<void> {
    const course = this.curriculum.add(lesson, position);
    if (course) await this.teach(course);
  }

  versionsAsOf(position: number): AdapterUse[] | undefined {
    const version = this.curriculum.versionAsOf(position);
    if (version === undefined) return undefined;
    return Object.keys(this.parts.settings.models).map((model) => ({ model, version }));
  }

  async locate(uses: AdapterUse[] = []): Promise<SeatAdapters> {
    const adapters: SeatAdapters = new Map();
    for (const { model, version } of uses) {
      const shared = this.parts.settings.models[model] as string;
      adapters.set(model, await this.intact(this.find(shared, version) as AdapterRecord));
    }
    return adapters;
  }

  private find(model: string, version: number): AdapterRecord | undefined {
    return this.records.find((record) => record.model === model && record.version === version);
  }

  private pathOf({ model, version }: AdapterUse): string {
    // Two long names may shorten to the same.
    const name = `${this.models.indexOf(model) + 1}-${folderName(basename(model))}`;
    return join(this.parts.folder, name, `adapter-${version}`);
  }

  /** Training it again might give other weights than the earlier items spoke with. */
  private async intact(record: AdapterRecord): Promise<AdapterRecord> {
    const check = async (): Promise<void> => {
      const digest = await this.parts.trainer.digestOf(record.path);
      if (digest === record.digest) return;
      throw new ElenchusError(
        'store',
        `The adapter ${record.path} ${digest === null ? 'is missing' : 'has changed'}, and is never trained twice. ` +
          'Put it back, name its new place with --adapters, or start a new run.',
      );
    };
    if (!this.checked.has(record)) this.checked.set(record, check());
    await this.checked.get(record);
    return record;
  }

  private async teach({ version, fresh, replayed, position }: Course): Promise<void> {
    const { store, run, trainer } = this.parts;
    for (const model of this.models.filter((name) => !this.find(name, version))) {
      const earlier = this.find(model, version - 1);
      const path = this.pathOf({ model, version });
      const lessons = [...fresh, ...replayed];
      const result = await trainer.train({
        name: `${run.name}/${this.models.length > 1 ? `${model}/` : ''}adapter-${version}`,
        model,
        version,
        lessons,
        from: earlier && (await this.intact(earlier)).path,
        out: path,
      });
      const afterItem = version === 0 ? null : position;
      const counts = { lessons: fresh.length, replayed: replayed.length };
      this.records.push({ model, version, path, ...counts, afterItem, ...result });
      await saveAdapters(store, run, this.records);
    }
  }
}
