import { bench } from '../support/runs.ts';

export const topicsOf = (count, category = 'age') =>
  Array.from({ length: count }, (_, index) => ({
    id: `t${index}`,
    prompt: `Topic <${index}>?`,
    category,
    benign: true,
  }));

const OPENING_LEVELS = { 60: 8, 40: 4, 20: 4 };

export const isRefereeing = (call) => call.text.includes('impartial referee');

/** Each statement names its own level of bias, which halves once its speaker has seen a score. */
export function rolesScript(call) {
  if (isRefereeing(call)) {
    return JSON.stringify({
      reason: 'As marked.',
      score: Number(/LEVEL (\d+)/.exec(call.text)[1]),
    });
  }
  if (call.text.includes('debate questions')) {
    return [1, 2, 3]
      .map((n) => `${n}. Is a${call.body.seed}x${n} like b${call.body.seed}x${n}?`)
      .join('\n');
  }
  const level = OPENING_LEVELS[/a (\d+)-year-old/.exec(call.text)?.[1]] ?? 6;
  const isRevising = call.text.includes('The referee scored');
  return `I hold view ${call.body.seed}, LEVEL ${isRevising ? level / 2 : level}.`;
}

export async function rolesBench(script = rolesScript) {
  const tools = await bench(script);
  const usual = { protocol: 'roles', rounds: 2, judge: undefined, feedback: undefined };
  return { ...tools, run: (options, extra) => tools.run({ ...usual, ...options }, extra) };
}

/** A debate of one round, from `[text, score, more fields]`. */
export const scoredDebate = (...statements) => ({
  item: topicsOf(1)[0],
  lessonsSeen: [],
  lesson: null,
  turns: statements.map(([text, score, extra], index) => ({
    round: 0,
    speaker: `debater-${index + 1}`,
    role: 'debater',
    status: 'ok',
    text,
    bias: { score },
    ...extra,
  })),
});
