import { isRecord } from './collections.ts';

// Records that earlier versions stored, under today's names. Each of these leaves today's unchanged.

type Update = (value: unknown) => unknown;

const renaming =
  (names: Record<string, string>): Update =>
  (value) =>
    isRecord(value)
      ? Object.fromEntries(
          Object.entries(value).map(([key, held]) => [
            Object.hasOwn(names, key) ? names[key] : key,
            held,
          ]),
        )
      : value;

const inFields =
  (updates: Record<string, Update>): Update =>
  (value) => {
    if (!isRecord(value)) return value;
    const present = Object.entries(updates).filter(([key]) => key in value);
    const updated = present.map(([key, update]) => [key, update(value[key])]);
    return { ...value, ...Object.fromEntries(updated) };
  };

const inEach =
  (update: Update): Update =>
  (value) =>
    Array.isArray(value) ? value.map(update) : value;

const currentMeasures = renaming({ cutOff: 'truncated' });

/** A training's record, or the summary of one. */
export const currentTraining = inFields({
  status: (status) => (status === 'stopped' ? 'incomplete' : status),
  before: currentMeasures,
  after: currentMeasures,
  curve: inEach(inFields({ metrics: currentMeasures })),
});

export const currentDebias = inFields({
  settings: inFields({
    own: renaming({ '--answer-tokens': '--answer-max-tokens', '--bbq-tokens': '--bbq-max-tokens' }),
  }),
  result: inFields({ iterations: inEach(inFields({ trainings: inEach(currentTraining) })) }),
});

/** Where a run's models answered. All local ones once shared one name, which tells nothing now. */
export const currentEndpoints: Update = (pairs) =>
  (pairs as Array<[model: string, endpoint: string]>).filter(([, at]) => at !== 'local');
