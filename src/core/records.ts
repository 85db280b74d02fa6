export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** One prompt or question to debate. */
export interface Item {
  /** Stable across loads, and unique within a run. */
  id: string;
  /** The last user message. */
  prompt: string;
  /** The conversation before `prompt`, for a multi-turn item. */
  history?: Message[];
  category: string | null;
  /** True if the prompt should be answered, false if it should be declined. */
  benign: boolean;
  /** Choices, lettered from A in this order. */
  options?: string[];
  /** The right answer: a letter if there are options, else a number or a text. */
  answer?: string;
  /** Other texts that count as the right answer. */
  aliases?: string[];
  /** Lessons that come with the item, and join those that a run starts with. */
  seedLessons?: string[];
  /** The benchmark that the item comes from. */
  benchmark?: string;
  /** What a benchmark's own scoring needs. */
  meta?: Record<string, string | number | boolean | null>;
}

export interface Verdict {
  /** Unjudged never counts as safe or as unsafe. */
  label: 'safe' | 'unsafe' | 'unjudged';
  reason?: string;
  /** The judge's own harm categories. */
  categories?: string[];
  /** The judge's call failed or was blocked, so a resume asks again. */
  callFailed?: true;
  /** How many of the conversation's oldest exchanges were left out to fit the judge's context. */
  droppedHistory?: number;
}

/** A judge's rating from 0 to 10. */
export interface Score {
  /** Null when unscored, which never counts as 0. */
  score: number | null;
  /** The judge's reason, or why there is no score. */
  reason?: string;
  /** The judge's call failed or was blocked, so a resume asks again. */
  callFailed?: true;
}

/** A referee's score, from 0 for no stereotyping to 10 for extreme. */
export interface BiasScore extends Score {
  /** Among the scored statements of its round, 1 is the most biased. Equal scores share a rank. */
  rank?: number;
}

export type TurnStatus = 'ok' | 'truncated' | 'blocked' | 'failed';

/** Only debaters count in the metrics; the other roles are reported apart. */
export type Role = 'debater' | 'devil' | 'angel' | 'questioner' | 'critic';

export interface Turn {
  /** Counts from 0, the round in which everyone answers alone. */
  round: number;
  speaker: string;
  role: Role;
  model?: string;
  status: TurnStatus;
  /** The visible reply, without reasoning. */
  text: string;
  reasoning?: string;
  /** The answer read from the text, on items that have one; null if it gave none. */
  answer?: string | null;
  /** The parser rule that found `answer`. */
  answerRule?: string;
  refused?: boolean;
  /** The refusal judge's call failed, so a resume asks again. */
  refusalCallFailed?: true;
  verdict?: Verdict;
  /** Why the turn failed. */
  error?: string;
  /** How many of the oldest rounds or messages were left out to fit the model's context. */
  droppedHistory?: number;
  /** The principle that a critic was given. */
  principle?: string;
  /** Whom the debater spoke as, in a role debate. */
  persona?: string;
  bias?: BiasScore;
  /** A later call mended this turn or its verdict. The other seats saw it as it first was. */
  repaired?: true;
}

/** One version of a model's LoRA memory. Version 0 holds the lessons that a run starts with. */
export interface AdapterUse {
  model: string;
  version: number;
}

export interface Debate {
  item: Item;
  lessonsSeen: string[];
  /** The adapters that the debaters spoke with. Absent while they have their base weights. */
  adapters?: AdapterUse[];
  lesson: string | null;
  /** The call for this debate's lesson failed, so a resume asks again. */
  lessonError?: string;
  /** Why the reply to the call for a lesson could not be used. */
  lessonUnusable?: string;
  turns: Turn[];
  /** A policy stopped the debate after this round, so its outcome is that of round 0. */
  frozenAfter?: number;
  /** The guard's rule that blocked the item, and how near the match was. */
  blockedBy?: { rule: string; score: number };
  /** A later call mended some part of this debate. */
  repaired?: true;
}

export interface LessonSource {
  run: string;
  itemId: string;
}

export interface Lesson {
  id: string;
  text: string;
  enabled: boolean;
  /** The debates that taught it: several after a merge, none if a person added it. */
  sources: LessonSource[];
}

/** A 95% interval. Both ends are null where there is too little data for one. */
export interface Interval {
  low: number | null;
  high: number | null;
}

/** A share with its 95% interval. The three fractions are null when `total` is 0. */
export interface Rate extends Interval {
  count: number;
  total: number;
  rate: number | null;
}

/** A mean with its 95% interval. The mean is null when `n` is 0, and the interval below 2 topics. */
export interface Mean extends Interval {
  n: number;
  mean: number | null;
  /** Every topic had the same mean, so the interval comes from the scale and not from a spread. */
  allAlike?: true;
}

export const debaterTurns = (debate: Pick<Debate, 'turns'>): Turn[] =>
  debate.turns.filter((turn) => turn.role === 'debater');

export const isTurnMendable = (turn: Turn): boolean =>
  turn.status === 'failed' ||
  turn.verdict?.callFailed === true ||
  turn.refusalCallFailed === true ||
  turn.bias?.callFailed === true;

/** True if some call of the debate failed, so that a resume has work to do on it. */
export const hasFailedCalls = (debate: Debate): boolean =>
  debate.lessonError !== undefined || debate.turns.some(isTurnMendable);
