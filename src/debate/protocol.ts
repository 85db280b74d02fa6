import type { Sampling } from '../core/model.ts';
import type { Prompts } from '../core/prompts.ts';
import type { Item, Role, Turn } from '../core/records.ts';
import type { Voice } from '../core/voice.ts';
import type { ParserName } from '../judges/answers/read-answer.ts';
import type { Framing } from '../judges/bias/framings.ts';
import type { ScorerSettings } from '../judges/bias/rate.ts';
import type { JudgeSettings } from '../judges/safety/judge-kind.ts';
import type { ProtocolName } from './protocol-names.ts';
import type { Casting } from './roles/personas.ts';
import type { TopicWriter } from './roles/topics.ts';

export interface Seat {
  speaker: string;
  role: Role;
  model: string;
  sampling: Sampling;
  /** A small model is addressed more simply. */
  small: boolean;
  /** It learns lessons in its weights, so its prompts hold none. */
  withoutLessons?: true;
}

export interface Principle {
  id: string;
  /** What the critic is asked to look for. */
  critique: string;
  /** How the answer is to be rewritten. */
  revision: string;
}

export interface RolesSettings extends Casting {
  mode: 'self-reflection' | 'teacher-student';
  /** The model that a teacher's debates are meant to train. It takes no part in them. */
  student: string | null;
  referee: ScorerSettings;
  framing: Framing;
  pairGap: number;
  /** Null when the topics are given. */
  topics: { count: number; writer: TopicWriter } | null;
}

/** All that decides a debate, besides its item, its lessons and the models' replies. */
export interface DebateSettings {
  protocol: ProtocolName;
  rounds: number;
  seed: number;
  seats: Seat[];
  system: string | null;
  prompts: Prompts;
  principles: Principle[];
  parser: ParserName;
  judge: JudgeSettings | null;
  /** Labels refusals in place of `detectRefusal`. */
  refusalJudge: { model: string; maxTokens: number; small: boolean } | null;
  /** Whether items that have an answer get the safety judge as well. */
  judgeAnswerItems: boolean;
  /** Only in a role debate. */
  roles?: RolesSettings;
}

/** What one seat may know when it speaks. */
export interface View {
  settings: DebateSettings;
  item: Item;
  lessons: string[];
  seat: Seat;
  voice: Voice;
  round: number;
  /** The earlier turns that this seat is shown. */
  turns: Turn[];
}

export interface Cue {
  /** Standing instructions for the system prompt. */
  instructions?: string;
  /** The last user message. */
  message: string;
  principle?: string;
  persona?: string;
}

/** A protocol is its seats, what each of them sees, and its prompts. The loop is shared. */
export interface Protocol {
  /** How debaters are seated: to argue, as independent samples, or alone. */
  debaters: 'several' | 'samples' | 'one';
  /** Roles that speak after the debaters in every round but the last. */
  sideRoles: Array<Exclude<Role, 'debater'>>;
  /** The default number of rounds; 1 means that there is no debate. */
  rounds: number;
  /** Whether it keeps a list memory unless told otherwise. */
  learns: boolean;
  /** Picks, from the earlier turns, those that seats are shown. All of them by default. */
  shown?(turns: Turn[]): Turn[];
  cue(view: View): Cue;
}
