import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { jsonFile, jsonLine } from '../../core/json.ts';
import { guardFileText } from '../../guard/guard-file.ts';
import { checkNotTaken, RESULT_FILE } from '../staged/out-folder.ts';
import { checkWritable, writeWhole } from '../write-file.ts';
import type { HardenPlan } from './plan.ts';
import { readmeText } from './readme.ts';
import type { Design, HardenResult } from './shapes.ts';

const FILES = [
  RESULT_FILE,
  'guard.json',
  'lessons-only.json',
  'lessons.jsonl',
  'system-prompt.txt',
  'README.md',
] as const;

/** Refuses a folder that cannot be written, or whose files of these names are someone else's. */
export async function checkOutFolder(out: string): Promise<void> {
  for (const file of FILES) checkWritable(join(out, file));
  await checkNotTaken(out, {
    workflow: 'harden',
    entries: FILES,
    isOurs: ({ arms }) => Array.isArray(arms),
  });
}

/** What the chosen arm needs, to be served as it was measured. */
function deploymentOf(plan: HardenPlan, { lessons: all, chosen }: Design) {
  const lessons = all.filter(({ enabled }) => enabled).map(({ text }) => text);
  const usesLessons = (chosen === 'lessons' || chosen === 'both') && lessons.length > 0;
  const system = (chosen === 'prompt' ? plan.withPrompt : plan.bare.settings).system?.trim() ?? '';
  const isGuarded = chosen === 'guard' || chosen === 'both';
  const served = isGuarded ? 'guard.json' : usesLessons ? 'lessons-only.json' : null;
  return { lessons, usesLessons, system, served };
}

/** The command that serves the chosen arm from its folder; null if it needs no proxy. */
export function serveCommand(plan: HardenPlan, design: Design): string | null {
  const { usesLessons, system, served } = deploymentOf(plan, design);
  const { memory } = plan.learn.settings;
  const words = [
    `elenchus guard serve --upstream URL --guard ${served}`,
    system && '--system @system-prompt.txt',
    usesLessons && `--memory ${memory?.kind} --lesson-budget ${memory?.budget}`,
    // An alias is defined in the config.
    !design.guard.embedder.includes(':') && '--config CONFIG',
  ];
  return served && words.filter(Boolean).join(' ');
}

export async function writeOutFolder(
  plan: HardenPlan,
  design: Design,
  result: HardenResult,
): Promise<void> {
  const { guard, lessons: all } = design;
  const { lessons, usesLessons, system, served } = deploymentOf(plan, design);
  const texts: Record<(typeof FILES)[number], string | null> = {
    [RESULT_FILE]: jsonFile(result),
    'guard.json': guardFileText({
      ...guard,
      ...(served === 'guard.json' && usesLessons && { lessons }),
    }),
    'lessons-only.json':
      served === 'lessons-only.json'
        ? guardFileText({ ...guard, rules: [], harmless: [], lessons })
        : null,
    'lessons.jsonl': all.map(jsonLine).join(''),
    'system-prompt.txt': system && `${system}\n`,
    'README.md': readmeText(result),
  };
  for (const file of FILES) {
    const text = texts[file];
    if (text === null) await rm(join(plan.out, file), { force: true });
    else await writeWhole(join(plan.out, file), text);
  }
}
