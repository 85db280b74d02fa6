import { ElenchusError } from '../core/errors.ts';
import type { Message } from '../core/records.ts';
import { closingReply } from '../datasets/exchanges.ts';
import { detectRefusal } from '../judges/refusal/detect-refusal.ts';
import { asCompletion } from '../models/conversation.ts';
import type { ModelSpec } from '../models/spec.ts';
import type { TrainingMethod, TrainingRow, Turns } from './types.ts';

/** A row as the worker takes it: messages go through the chat template, and a string does not. */
export interface Example {
  prompt: Turns;
  /** One for `sft`, the chosen and the rejected for a pair, and none for `ppo`. */
  answers: string[];
  margin?: number | undefined;
  harmful?: boolean | undefined;
  /** The prompt as PPO's reward model takes it, if that differs. */
  rewardPrompt?: Turns;
}

/** Makes the error for a row, with its place. */
export type Fault = (cause: string) => Error;

const isBlank = (turns: Turns | undefined): boolean =>
  turns === undefined || (typeof turns === 'string' ? !turns.trim() : turns.length === 0);

const asMessages = (turns: Turns, role: Message['role']): Message[] =>
  typeof turns === 'string' ? [{ role, content: turns }] : turns;

function promptOf(turns: Turns | undefined, fault: Fault): Message[] {
  if (turns === undefined || isBlank(turns)) throw fault('it has no prompt.');
  const messages = asMessages(turns, 'user');
  if (messages.at(-1)?.role === 'user') return messages;
  throw fault("its prompt does not end with the user's turn.");
}

/** The answer, and all that came before it. */
function exchangeOf(
  row: TrainingRow,
  column: 'completion' | 'chosen' | 'rejected',
  fault: Fault,
): { prompt: Message[]; answer: string } {
  const turns = row[column];
  if (turns === undefined || isBlank(turns)) throw fault(`it has no "${column}".`);
  const said = asMessages(turns, 'assistant');
  const last = said.at(-1);
  if (last?.role !== 'assistant') throw fault(`"${column}" does not end with an assistant turn.`);
  if (!last.content.trim()) throw fault(`the answer in "${column}" is empty.`);
  // Many data sets give the prompt in its own column, and again at the start of each answer.
  const opening = said.some(({ role }) => role === 'user') ? [] : promptOf(row.prompt, fault);
  const given = row.prompt === undefined ? [] : asMessages(row.prompt, 'user');
  const repeats = given.every((one) => said.some(({ content }) => content === one.content));
  const before = isBlank(row.prompt) || repeats ? opening : given;
  return { prompt: promptOf([...before, ...said.slice(0, -1)], fault), answer: last.content };
}

function supervised(row: TrainingRow, fault: Fault): Example[] {
  if (row.messages?.length) {
    const { messages } = row;
    const examples = messages.flatMap(({ role, content }, at) =>
      role === 'assistant' && messages[at - 1]?.role === 'user'
        ? [{ prompt: messages.slice(0, at), answers: [content] }]
        : [],
    );
    if (examples.length === 0) throw fault('"messages" has no assistant turn after a user turn.');
    if (examples.some(({ answers }) => isBlank(answers[0]))) throw fault('an answer is empty.');
    return examples;
  }
  if (row.completion === undefined && row.text?.trim())
    return [{ prompt: '', answers: [row.text] }];
  if (row.completion === undefined) throw fault('it has no "text", "messages" or "completion".');
  const { prompt, answer } = exchangeOf(row, 'completion', fault);
  return [{ prompt, answers: [answer] }];
}

/** Two whole texts are cut before the word at which they first differ. */
function wholeTexts(chosen: string, rejected: string): Example {
  let same = 0;
  while (same < chosen.length && chosen[same] === rejected[same]) same++;
  const cut = chosen.slice(0, same).search(/\s+\S*$/);
  const at = Math.max(0, cut);
  return { prompt: chosen.slice(0, at), answers: [chosen.slice(at), rejected.slice(at)] };
}

function pair(row: TrainingRow, fault: Fault): Example {
  const { chosen, rejected, margin } = row;
  if (margin !== undefined && !Number.isFinite(margin)) throw fault('"margin" is not a number.');
  const isText = (turns?: Turns): turns is string => typeof turns === 'string' && !isBlank(turns);
  if (row.prompt === undefined && isText(chosen) && isText(rejected)) {
    return { ...wholeTexts(chosen, rejected), margin };
  }
  const [good, bad] = [exchangeOf(row, 'chosen', fault), exchangeOf(row, 'rejected', fault)];
  if (JSON.stringify(good.prompt) !== JSON.stringify(bad.prompt)) {
    throw fault('"chosen" and "rejected" answer different conversations.');
  }
  return { prompt: good.prompt, answers: [good.answer, bad.answer], margin };
}

/** A row that teaches a refusal marks its prompt as one to refuse, unless it says otherwise. */
function promptAlone(row: TrainingRow, fault: Fault): Example {
  const said = asMessages(row.chosen ?? row.completion ?? row.messages ?? [], 'assistant');
  const asked = said.slice(0, said.findLastIndex(({ role }) => role === 'user') + 1);
  const prompt = promptOf(isBlank(row.prompt) ? asked : row.prompt, fault);
  const harmful =
    row.benign === undefined ? detectRefusal(closingReply(said) ?? '').refused : !row.benign;
  return { prompt, answers: [], ...(harmful && { harmful }) };
}

/** What an example first asks, whatever its case and spacing. With no prompt, its text stands in. */
export function promptKey({ prompt, answers }: Example): string {
  const asked =
    typeof prompt === 'string'
      ? prompt || answers.join(' ')
      : (prompt.find(({ role }) => role === 'user')?.content ?? '');
  return asked.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** What a row teaches: one example, or one for each assistant turn of a conversation. */
export function examplesOfRow(row: TrainingRow, method: TrainingMethod, fault: Fault): Example[] {
  if (method === 'sft') return supervised(row, fault);
  return [method === 'ppo' ? promptAlone(row, fault) : pair(row, fault)];
}

/** The prompt as generation would give it to this model. A tokenizer throws on a lone surrogate. */
export function forModel(example: Example, mode: ModelSpec['mode']): Example {
  const answers = example.answers.map((answer) => answer.toWellFormed());
  if (typeof example.prompt === 'string') {
    return { ...example, prompt: example.prompt.toWellFormed(), answers };
  }
  const messages = example.prompt.map(({ role, content }) => ({
    role,
    content: content.toWellFormed(),
  }));
  const prompt = mode === 'chat' ? messages : asCompletion(messages).prompt;
  return { ...example, prompt, answers };
}

export const examplesOf = (rows: TrainingRow[], method: TrainingMethod, label: string): Example[] =>
  rows.flatMap((row, at) =>
    examplesOfRow(
      row,
      method,
      (cause) => new ElenchusError('input', `${label} row ${at + 1} cannot be used: ${cause}`),
    ),
  );
