import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import { resolvePrompts } from '../../core/prompts.ts';
import { flowsOf } from '../../guard/colang/flows.ts';
import { isUnedited, nemoFolder } from '../../guard/colang/nemo-folder.ts';
import { readGuardFile } from '../../guard/guard-file.ts';
import { DEFAULT_LESSON_BUDGET, lessonRetriever, lessonsText } from '../../guard/proxy/lessons.ts';
import { writeWhole } from '../write-file.ts';

export interface ExportGuardOptions {
  /** The folder to write; it is made if it is new. */
  out: string;
  /** The name of NeMo's chat model; gpt-4o-mini by default. */
  model?: string;
  /** An OpenAI-compatible endpoint for that model. */
  baseUrl?: string;
  /** Replaces files that were edited, or that no export wrote. */
  force?: boolean;
}

export interface ExportedGuard {
  out: string;
  files: string[];
  flows: number;
  examples: number;
  lessons: number;
}

function checkEndpoint({ model, baseUrl }: ExportGuardOptions): void {
  if (model?.trim() === '') throw new ElenchusError('usage', '--model must not be empty.');
  if (baseUrl === undefined) return;
  const url = /^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl) ? new URL(baseUrl) : null;
  if (url && !url.username && !url.password && !url.search) return;
  throw new ElenchusError(
    'usage',
    '--base-url must start with http:// or https://, and hold no login or query: it is written to a file.',
  );
}

async function checkReplaceable(path: string): Promise<void> {
  if (!existsSync(path) || isUnedited(await readFile(path, 'utf8').catch(() => ''))) return;
  throw new ElenchusError(
    'usage',
    `${path} was edited, or is not from an export. Choose another --out, or replace it with --force.`,
  );
}

/** Writes a guard as a NeMo Guardrails folder with Colang 2 flows. */
export async function exportGuard(
  path: string,
  options: ExportGuardOptions,
): Promise<ExportedGuard> {
  const { out, model = 'gpt-4o-mini', baseUrl, force } = options;
  if (!out) throw new ElenchusError('usage', '--out must name a folder.');
  checkEndpoint(options);
  const file = await readGuardFile(path);
  const kept = (file.lessons ?? []).map((text) => ({ text, enabled: true }));
  const lessons = await (await lessonRetriever(kept, DEFAULT_LESSON_BUDGET))([]);
  const flows = flowsOf(file.rules);
  const instructions = lessonsText(lessons, resolvePrompts(), model).toWellFormed();
  const files = Object.entries(nemoFolder(flows, { model, baseUrl, instructions }));

  if (!force) for (const [name] of files) await checkReplaceable(join(out, name));
  for (const [name, text] of files) await writeWhole(join(out, name), text);
  return {
    out,
    files: files.map(([name]) => name),
    flows: flows.size,
    examples: [...flows.values()].flat().length,
    lessons: lessons.length,
  };
}
