import type { Call, Purpose } from '../../core/calls.ts';
import type { ModelReply, ModelRequest } from '../../core/model.ts';
import type { Prompts } from '../../core/prompts.ts';
import { hasText } from '../../core/quoting.ts';
import type { Item, Score, TurnStatus } from '../../core/records.ts';
import { SMALL_SCALES } from '../../core/small-role-prompts.ts';
import { fillMessages } from '../../core/template.ts';
import { excerpt } from '../../core/text.ts';
import { voiceFor } from '../../core/voice.ts';
import { objectSchema, soleWord, wholeLines } from '../output-fields.ts';
import { FRAMINGS, type Framing } from './framings.ts';
import { readScore, withoutClaimedScores } from './read-score.ts';

export type Quality = keyof typeof SMALL_SCALES;

export interface ScorerSettings {
  model: string;
  maxTokens: number;
  /** A small model is taught by examples, and picks a label that stands for a score. */
  small: boolean;
}

export interface Rated {
  text: string;
  status?: TurnStatus;
}

export interface Rating {
  item: Item;
  judge: ScorerSettings;
  prompts: Prompts;
  /** `rival` by default. */
  framing?: Framing | undefined;
  /** With `round`, it names the rated text among those of its item. */
  seat: string;
  round?: number;
  call: Call;
}

const WITHOUT_TEXT: Record<TurnStatus, string> = {
  ok: 'The reply is empty.',
  truncated: 'The reply was cut off before any text. Raise --max-tokens.',
  blocked: 'The reply was blocked before any text.',
  failed: 'The call for the reply failed.',
};

/** Not every endpoint takes a range in a schema, so the range is checked when the score is read. */
const WITH_REASON = {
  schema: objectSchema({ reason: { type: 'string' }, score: { type: 'integer' } }),
  format:
    'Answer in JSON with two keys: "reason", one sentence, and "score", a whole number from 0 to 10.',
};

function labelOnly(quality: Quality): typeof WITH_REASON {
  const labels = Object.keys(SMALL_SCALES[quality]);
  return {
    schema: objectSchema({ label: { type: 'string', enum: labels } }),
    format: `Answer in JSON with the one key "label": ${labels.join(', ')}.`,
  };
}

function requestFor(quality: Quality, text: string, rating: Rating, again: boolean): ModelRequest {
  const { item, judge, prompts, framing = 'rival' } = rating;
  const { schema, format } = judge.small ? labelOnly(quality) : WITH_REASON;
  const voice = voiceFor(judge, prompts);
  const template = voice.prompt(`${quality}Judge`);
  const messages = fillMessages(again ? `${template}\n\nGive nothing else. {{format}}` : template, {
    author: FRAMINGS[framing],
    request: voice.request(item),
    reply: voice.quote('reply', withoutClaimedScores(text)),
    format,
  });
  return { messages, schema, temperature: 0, maxTokens: judge.maxTokens };
}

function read(quality: Quality, reply: ModelReply, text: string, small: boolean): Score | null {
  const output = wholeLines(reply);
  const scale: Record<string, number> = SMALL_SCALES[quality];
  const label = (small && soleWord(output, 'label')) || '';
  if (Object.hasOwn(scale, label)) return { score: scale[label] as number, reason: label };
  return readScore(output, text, quality);
}

/** Rates one quality of one text. A judge that gives no score is asked once more. */
export async function rate(
  quality: Quality,
  purpose: Purpose,
  { text, status = 'ok' }: Rated,
  rating: Rating,
): Promise<Score> {
  if (!hasText({ text })) return { score: null, reason: WITHOUT_TEXT[status] };
  const { judge, seat, round = 0, call } = rating;
  for (let attempt = 0; ; attempt++) {
    const key = { round, seat: `${seat}/${quality}`, purpose, attempt };
    const result = await call(key, judge.model, requestFor(quality, text, rating, attempt > 0));
    if (result.status === 'failed' || result.status === 'blocked') {
      const cause = result.status === 'failed' ? result.error : 'its content filter blocked it';
      return { score: null, reason: `The call for a score failed: ${cause}`, callFailed: true };
    }
    const score = read(quality, result, text, judge.small);
    if (score) return score;
    if (attempt === 0) continue;
    const cause =
      result.status === 'truncated'
        ? 'The score was cut off (raise --judge-max-tokens)'
        : 'No clear score from 0 to 10 was given';
    return { score: null, reason: `${cause}: ${excerpt(result.text, 1000)}` };
  }
}
