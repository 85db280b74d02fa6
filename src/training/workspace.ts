import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ElenchusError } from '../core/errors.ts';
import { isFileError } from '../engines/atomic.ts';
import { findAdapter } from '../models/huggingface/files.ts';
import { RECORD_FILE, readJson, readTraining } from './adapters.ts';
import type { FinishedTraining } from './types.ts';

const IDENTITY_FILE = 'identity.json';
/** The worker writes these two folders. */
const CHECKPOINTS = 'checkpoints';
const ADAPTER = 'adapter';

type Identity = Record<string, unknown>;

const isEmptyFolder = (path: string): boolean =>
  statSync(path).isDirectory() && readdirSync(path).length === 0;

export const isTaken = (path: string): boolean => existsSync(path) && !isEmptyFolder(path);

function checkSame(folder: string, identity: Identity, state: string): void {
  const earlier = readJson(join(folder, IDENTITY_FILE), z.record(z.string(), z.unknown()));
  const changes = Object.entries(identity)
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(earlier[key]))
    .map(([key, value]) => (key.includes(' ') ? key : `${key} ${earlier[key]}, not ${value}`));
  if (changes.length === 0) return;
  const named = earlier.method === identity.method ? changes : changes.slice(0, 1);
  throw new ElenchusError(
    'conflict',
    `${folder} holds ${state} training that differs (${named.join('; ')}). ` +
      'Delete it, or train into another folder.',
  );
}

function writing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (!isFileError(cause)) throw cause;
    throw new ElenchusError('setup', `Cannot write ${path}: ${cause.message}`, { cause });
  }
}

/** Where a training keeps its checkpoints, beside the folder that it will become. */
export class Workspace {
  readonly folder: string;
  readonly #out: string;
  readonly #identity: Identity;

  constructor(out: string, identity: Identity) {
    this.folder = `${out}.partial`;
    this.#out = out;
    this.#identity = identity;
  }

  /** This training's record, if it has ended before. Throws if anything else is in its place. */
  finished(): FinishedTraining | null {
    if (!isTaken(this.#out)) return null;
    const record = readTraining(this.#out);
    if (!record) {
      throw new ElenchusError(
        'conflict',
        `${this.#out} exists, and is not the result of a training.`,
      );
    }
    checkSame(this.#out, this.#identity, 'a finished');
    findAdapter(this.#out);
    return record;
  }

  /** Keeps this training's checkpoints, and refuses to discard another's. */
  open(): void {
    const { folder } = this;
    const identityFile = join(folder, IDENTITY_FILE);
    if (isTaken(join(folder, CHECKPOINTS))) checkSame(folder, this.#identity, 'an unfinished');
    else if (isTaken(folder) && !existsSync(identityFile)) {
      throw new ElenchusError(
        'conflict',
        `${folder} is in the way of this training's checkpoints.`,
      );
    } else {
      writing(folder, () => {
        rmSync(folder, { recursive: true, force: true });
        mkdirSync(folder, { recursive: true });
        writeFileSync(identityFile, JSON.stringify(this.#identity, null, 2));
      });
    }
  }

  /** One rename makes the adapter and its record appear together. */
  publish(record: FinishedTraining): void {
    const draft = join(this.folder, ADAPTER);
    writing(this.#out, () => {
      writeFileSync(join(draft, IDENTITY_FILE), JSON.stringify(this.#identity, null, 2));
      writeFileSync(join(draft, RECORD_FILE), JSON.stringify(record, null, 2));
      if (existsSync(this.#out)) rmdirSync(this.#out);
      renameSync(draft, this.#out);
      rmSync(this.folder, { recursive: true, force: true });
    });
  }
}
