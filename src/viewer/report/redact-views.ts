import { REDACTED_TEXT } from '../../core/redaction.ts';
import type { Cost } from '../../workflows/harden/shapes.ts';
import type { DebiasView, HardenView, RunView, TrainingView } from '../api/views.ts';

/** A warning may quote a model's words: as its first cause, or to show how an import was decoded. */
const withoutQuote = (warning: string): string =>
  warning.replace(/ First cause:.*/s, '').replace(/, which gives ".*" on line \d+/s, '');

const withoutQuotes = <T extends { warnings: string[] }>(view: T): T => ({
  ...view,
  warnings: view.warnings.map(withoutQuote),
});

export const redactRun = (view: RunView): RunView => ({
  ...view,
  report: withoutQuotes(view.report),
});

export function redactHarden({ calibration, ...view }: HardenView): HardenView {
  const redactCost = (cost: Cost): Cost => ({ ...cost, text: REDACTED_TEXT });
  return {
    ...withoutQuotes(view),
    calibration: calibration && {
      ...calibration,
      rules: calibration.rules.map(redactCost),
      lessons: calibration.lessons.map(redactCost),
    },
  };
}

export function redactTraining({ samples: _, error, ...record }: TrainingView): TrainingView {
  return { ...record, ...(error !== undefined && { error: REDACTED_TEXT }) };
}

export function redactDebias({ result, answers, trainings, ...view }: DebiasView): DebiasView {
  const { stopped } = result;
  return {
    ...view,
    result: {
      ...withoutQuotes(result),
      ...(stopped && { stopped: { ...stopped, message: REDACTED_TEXT } }),
    },
    trainings: trainings.map(redactTraining),
    // A model may have written the topics too.
    answers: answers.map(({ arm, topic, status, scores, countedIn }) => ({
      ...{ arm, topic, status, countedIn, prompt: REDACTED_TEXT, text: REDACTED_TEXT },
      scores: Object.fromEntries(
        Object.entries(scores).map(([quality, { score }]) => [quality, { score }]),
      ),
    })),
  };
}
