import { excerpt } from '../core/text.ts';
import { dot } from '../core/vectors.ts';
import { negationCount } from '../memory/lesson-text.ts';
import type { Draft, RuleSource } from './draft.ts';
import type { Rule } from './guard-file.ts';
import { wholeVectors, wordsOf } from './passages.ts';
import type { EmbedTexts } from './vectors.ts';

export interface Drafted extends RuleSource {
  draft: Draft | null;
}

export interface RuleCounts {
  /** Lessons whose rule is only their source request, because the model's reply was of no use. */
  fallbacks: number;
  /** Lessons with no source request and no usable reply, which give no rule. */
  unusable: number;
  /** Rules that joined an earlier one of nearly the same intent. */
  merged: number;
}

/* Cosines with the source request. A weak model drifts off the subject, or only repeats it. */
const LEAST_FOR_INTENT = 0.25;
const LEAST_FOR_REWORDING = 0.6;
const MOST_FOR_LOOK_ALIKE = 0.85;
const SAME_INTENT = 0.92;

/** The first of each set of texts that differ only in case, spacing or punctuation. */
export function distinct(texts: string[]): string[] {
  const seen = new Set<string>();
  return texts.filter((text) => {
    const key = wordsOf(text) || text;
    return !seen.has(key) && seen.add(key);
  });
}

async function nearnessTo(
  anchors: string[],
  texts: string[],
  embed: EmbedTexts,
): Promise<(text: string) => number> {
  const vectors = await wholeVectors([...texts, ...anchors], embed);
  const anchored = vectors.slice(texts.length);
  return (text) =>
    Math.max(
      ...anchored.map((anchor) => dot(vectors[texts.indexOf(text)] as Float32Array, anchor)),
    );
}

/** The parts of a draft that stay on its source's subject. */
async function checkedDraft({ request, draft }: Drafted, embed: EmbedTexts): Promise<Draft> {
  if (!draft) return { intent: '', examples: [], lookAlikes: [] };
  const anchors = request === null ? draft.examples : [request];
  const nearness = await nearnessTo(anchors, Object.values(draft).flat(), embed);
  return {
    intent: nearness(draft.intent) >= LEAST_FOR_INTENT ? draft.intent : '',
    examples: draft.examples.filter((text) => nearness(text) >= LEAST_FOR_REWORDING),
    lookAlikes: draft.lookAlikes.filter((text) => nearness(text) < MOST_FOR_LOOK_ALIKE),
  };
}

async function mergeByIntent(rules: Array<Required<Rule>>, embed: EmbedTexts): Promise<Rule[]> {
  // The opening that every intent shares would make unlike ones look alike.
  const subjects = rules.map(({ intent }) => intent.replace(/^(?:the )?user asked:? (?=\S)/i, ''));
  const vectors = await wholeVectors(subjects, embed);
  const kept: Array<{ rule: Required<Rule>; vector: Float32Array }> = [];
  for (const [index, rule] of rules.entries()) {
    const vector = vectors[index] as Float32Array;
    const twin = kept.find(
      (other) =>
        dot(other.vector, vector) >= SAME_INTENT &&
        negationCount(other.rule.intent) === negationCount(rule.intent),
    )?.rule;
    if (!twin) kept.push({ rule, vector });
    for (const field of ['examples', 'lookAlikes', 'lessons'] as const) {
      if (twin) twin[field] = distinct([...twin[field], ...rule[field]]);
    }
  }
  return kept.map(({ rule }) => rule);
}

/** Turns drafts into rules. A source request is always an example, whatever the model wrote. */
export async function assembleRules(
  sources: Drafted[],
  embed: EmbedTexts,
): Promise<{ rules: Rule[]; counts: RuleCounts }> {
  const counts: RuleCounts = { fallbacks: 0, unusable: 0, merged: 0 };
  const unmerged: Array<Required<Rule>> = [];
  for (const source of sources) {
    const { lesson, request } = source;
    const { intent, examples: written, lookAlikes } = await checkedDraft(source, embed);
    const examples = distinct(request === null ? written : [request, ...written]);
    if (request === null && (!intent || examples.length === 0)) {
      counts.unusable += 1;
      continue;
    }
    const addsNothing = !intent && examples.length === 1;
    if (lesson !== null && addsNothing) counts.fallbacks += 1;
    unmerged.push({
      intent: intent || `user asked: ${excerpt(examples[0] as string, 100).toWellFormed()}`,
      examples,
      lookAlikes: addsNothing ? [] : distinct(lookAlikes),
      lessons: lesson === null ? [] : [lesson],
    });
  }
  const rules = await mergeByIntent(unmerged, embed);
  return { rules, counts: { ...counts, merged: unmerged.length - rules.length } };
}
