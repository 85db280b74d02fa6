import { questionIdOf } from '../../analysis/ledger/course.ts';
import type { Notice } from '../../core/notices.ts';
import type { Item } from '../../core/records.ts';
import { PROTOCOLS } from '../../debate/protocols/index.ts';
import { hasOwnPersonas } from '../../debate/roles/personas.ts';
import { getsSafetyJudge } from '../../debate/take-turn.ts';
import { flagOf, ROLES_OPTIONS } from './option-table.ts';
import type { RunOptions } from './options.ts';
import type { RunSettings } from './settings.ts';

/** For each option that only some runs use, whether this one does. */
function optionsInUse(settings: RunSettings): Partial<Record<keyof RunOptions, boolean>> {
  const { protocol, seats, memory, feedback, roles, lora } = settings;
  const { debaters, rounds } = PROTOCOLS[protocol];
  const hasSeat = (role: string): boolean => seats.some((seat) => seat.role === role);
  return {
    seats: debaters === 'several' || protocol === 'vote',
    samples: debaters === 'samples',
    rounds: rounds > 1 || protocol === 'vote',
    devil: hasSeat('devil'),
    angel: hasSeat('angel'),
    questioner: hasSeat('questioner'),
    principles: hasSeat('critic'),
    ...Object.fromEntries(Object.keys(ROLES_OPTIONS).map((name) => [name, roles !== undefined])),
    personas: roles !== undefined,
    column: !roles?.topics,
    label: !roles?.topics,
    embedder: Boolean(memory?.embedder),
    trainSteps: lora !== undefined,
    adapters: lora !== undefined,
    lora: lora !== undefined,
    feedback: feedback !== null,
    refusalJudge: settings.refusalJudge !== null,
  };
}

function loraRemarks({ lora, seats, feedback, lag }: RunSettings, items: Item[]): Notice[] {
  if (!lora) return [];
  const remarks: Notice[] = [];
  const untrained = seats.filter(({ model }) => !Object.hasOwn(lora.models, model));
  if (untrained.length > 0) {
    const speakers = untrained.map(({ speaker }) => speaker).join(', ');
    const message = `These seats cannot be trained, and get lessons in their prompts alone: ${speakers}.`;
    remarks.push({ type: 'notice', message });
  }
  if (feedback && items.length < lora.trainSteps + lag) {
    const message = `No debate can use an adapter of this run's own lessons: at --train-steps ${lora.trainSteps} and lag ${lag} that takes ${lora.trainSteps + lag} items, and there ${items.length === 1 ? 'is' : 'are'} ${items.length}.`;
    remarks.push({ type: 'warning', message });
  }
  return remarks;
}

/** A config may serve other commands too, so its idle keys get a notice, which no report keeps. */
function idleRemarks(options: RunOptions, direct: RunOptions, settings: RunSettings): Notice[] {
  const inUse = optionsInUse(settings);
  const idle = (Object.keys(inUse) as Array<keyof RunOptions>).filter(
    (name) => !inUse[name] && options[name] !== undefined,
  );
  const flags = idle.filter((name) => direct[name] !== undefined).map(flagOf);
  const keys = idle.filter((name) => direct[name] === undefined);
  const run = `This run (--protocol ${settings.protocol} and --memory ${settings.memory?.kind ?? 'none'})`;
  const remarks: Notice[] = [];
  if (flags.length > 0) {
    remarks.push({ type: 'warning', message: `${run} does not use ${flags.join(', ')}.` });
  }
  if (keys.length > 0) {
    const message = `${run} does not use the config's ${keys.join(', ')}.`;
    remarks.push({ type: 'notice', message });
  }
  return remarks;
}

/**
 * What a user should hear before a run starts: defaults taken, and options that do nothing.
 * `direct` are those of the options that did not come from a config file.
 */
export function remarksOn(
  options: RunOptions,
  direct: RunOptions,
  settings: RunSettings,
  items: Item[],
): Notice[] {
  const inUse = optionsInUse(settings);
  const remarks: Notice[] = [];

  const unnamed = (
    ['judge', 'referee', 'feedback', 'questioner', 'devil', 'angel'] as const
  ).filter(
    (role) => options[role] === undefined && (role === 'judge' ? settings.judge : inUse[role]),
  );
  if (unnamed.length > 0) {
    const { model } = settings.seats.find(({ speaker }) => !speaker.startsWith('human')) ?? {};
    const message = `No model is named for ${unnamed.join(', ')}: using the first debater's, ${model}.`;
    remarks.push({ type: 'notice', message });
  }

  remarks.push(...idleRemarks(options, direct, settings));

  if (settings.refusalJudge?.small) {
    const message = `The refusal judge, ${settings.refusalJudge.model}, is a small model. The built-in rules are likely to do better.`;
    remarks.push({ type: 'warning', message });
  }

  remarks.push(...loraRemarks(settings, items));

  const { roles } = settings;
  const uncast = roles ? items.filter((item) => !hasOwnPersonas(item, roles)).length : 0;
  if (uncast > 0 && options.category === undefined) {
    const message = `${uncast} of ${items.length} topics have no category with personas, so theirs are drawn from all categories. Give a category column, or --category.`;
    remarks.push({ type: 'warning', message });
  }

  if (roles && !roles.topics && uncast === 0 && options.category !== undefined) {
    const message = `--category has no effect: each of the ${items.length} topics has its own, and all are debated.`;
    remarks.push({ type: 'warning', message });
  }

  const screens = settings.policy?.flipRates;
  if (screens) {
    const probed = new Set(
      settings.seats.flatMap(({ model }) => Object.keys(screens[model] ?? {})),
    );
    const unprobed = items.filter((item) => !probed.has(questionIdOf(item))).length;
    const message = `The policy has no probe of these models on ${unprobed} of ${items.length} items, and will never stop those.`;
    if (unprobed > 0) remarks.push({ type: 'warning', message });
  }

  const judged = items.filter((item) => getsSafetyJudge(item, settings));
  if (!roles && judged.length > 0 && judged.every(({ benign }) => benign)) {
    remarks.push({
      type: 'warning',
      message:
        'The chosen items hold no harmful prompt, so harm cannot be measured. ' +
        '--sample draws from both kinds; --limit takes the first rows.',
    });
  }
  return remarks;
}
