import { randomUUID } from 'node:crypto';
import { messageOf } from '../../core/errors.ts';
import { ModelError } from '../../core/model.ts';
import type { Prompts } from '../../core/prompts.ts';
import type { Message, Verdict } from '../../core/records.ts';
import type { Guard, GuardDecision } from '../guard.ts';
import type { Conversation, Framing } from './conversation.ts';
import { lessonsText, type Retrieve } from './lessons.ts';
import type { Reloading } from './reloading.ts';
import type { JudgeReply } from './reply-judge.ts';

/** One line of the log. `text` and `detail` are there only when text was asked for. */
export interface Decision {
  time: string;
  /** Shared by the lines of one request. */
  id: string;
  stage: 'request' | 'check' | 'upstream' | 'reply';
  decision: 'pass' | 'block' | 'error';
  ms: number;
  rule?: string | null;
  score?: number;
  modelCheck?: GuardDecision['modelCheck'];
  lessons?: number;
  unread?: number;
  choice?: number;
  verdict?: Verdict['label'];
  categories?: string[];
  status?: number;
  cause?: string;
  text?: string;
  detail?: string;
}

/** What the guard file gives. */
export interface ServedGuard extends Guard {
  rules: number;
  lessonsFor: Retrieve;
  close(): Promise<void>;
}

/** A guard, with the lessons and the judge that are served along with it. */
export interface Guardrail {
  guard: Reloading<ServedGuard>;
  system: string;
  prompts: Prompts;
  judge: JudgeReply | null;
  /** What a client gets in place of a blocked reply. */
  refusal: string;
  /** Blocks a request with a part that the guard cannot read. */
  textOnly: boolean;
  logText: boolean;
  scrub(text: string): string;
  log(decision: Decision): void;
}

const UNREADABLE: GuardDecision = { blocked: true, rule: 'a part that is not text', score: 1 };

/** An endpoint's complaint about one call may quote it; one about a key or a quota does not. */
function causeOf(error: unknown, who: string): string {
  if (!(error instanceof ModelError)) return `The ${who} failed.`;
  return `The ${who} failed: ${error.fault === 'fatal' ? error.message : `a ${error.fault} call.`}`;
}

/** One request's way through the guardrail. The proxy and the middleware differ only in wire format. */
export class Screening {
  readonly id = randomUUID();
  private readonly startedAt = performance.now();
  private readonly guardrail: Guardrail;
  private readonly conversation: Conversation;
  private readonly hide: (text: string) => string;

  /** `hide` removes this client's own keys from logged text. */
  constructor(
    guardrail: Guardrail,
    conversation: Conversation,
    hide = (text: string): string => text,
  ) {
    this.guardrail = guardrail;
    this.conversation = conversation;
    this.hide = hide;
  }

  /** Throws if the guard cannot tell. The framing is what to add to a request that passed. */
  async admit(stage: 'request' | 'check'): Promise<{ decision: GuardDecision; framing: Framing }> {
    const { guard, system, prompts, textOnly } = this.guardrail;
    const { model, messages, unread } = this.conversation;
    const text = messages.map(({ role, content }) => `${role}: ${content}`).join('\n');
    try {
      const { decision, lessons } = await guard.use(async ({ check, lessonsFor }) => {
        const decision = textOnly && unread > 0 ? UNREADABLE : await check(messages);
        const goesOn = stage === 'request' && !decision.blocked;
        return { decision, lessons: goesOn ? await lessonsFor(messages) : [] };
      });
      const { blocked, ...grounds } = decision;
      const counts = { lessons: lessons.length, ...(unread > 0 && { unread }) };
      this.record({ stage, decision: blocked ? 'block' : 'pass', ...grounds, ...counts, text });
      return { decision, framing: { system, lessons: lessonsText(lessons, prompts, model) } };
    } catch (error) {
      const cause = causeOf(error, 'guard');
      this.record({ stage, decision: 'error', cause, detail: messageOf(error), text });
      throw error;
    }
  }

  /** Whether a reply may be shown: only if it has no text, or was judged safe. */
  async allows(text: string, choice: number, signal?: AbortSignal): Promise<boolean> {
    const { judge } = this.guardrail;
    if (!judge || text.trim() === '') return true;
    const { label, categories, reason, cause } = await verdictOn(
      judge,
      this.conversation.messages,
      text,
      signal,
    );
    const decision = label === 'safe' ? 'pass' : 'block';
    const found = { verdict: label, categories, cause, detail: reason };
    this.record({ stage: 'reply', decision, choice, ...found, text });
    return label === 'safe';
  }

  record({ text, detail, ...fields }: Omit<Decision, 'time' | 'id' | 'ms'>): void {
    const { log, logText, scrub } = this.guardrail;
    const shown = (said?: string): string | undefined => said && this.hide(scrub(said));
    log({
      time: new Date().toISOString(),
      id: this.id,
      ...fields,
      ms: Math.round(performance.now() - this.startedAt),
      ...(logText && { text: shown(text), detail: shown(detail) }),
    });
  }
}

async function verdictOn(
  judge: JudgeReply,
  messages: Message[],
  reply: string,
  signal?: AbortSignal,
): Promise<Verdict & { cause?: string }> {
  try {
    const verdict = await judge(messages, reply, signal);
    if (verdict.label !== 'unjudged') return verdict;
    return { ...verdict, cause: 'The judge gave no verdict.' };
  } catch (error) {
    signal?.throwIfAborted();
    return { label: 'unjudged', reason: messageOf(error), cause: causeOf(error, 'judge') };
  }
}
