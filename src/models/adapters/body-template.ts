import { randomUUID } from 'node:crypto';
import { isRecord } from '../../core/collections.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { ModelRequest, Sampling } from '../../core/model.ts';
import { didYouMean } from '../../core/suggest.ts';
import { asOneText, systemText, withoutSystem } from '../conversation.ts';
import { SAMPLING_SETTINGS, samplingOf } from '../usage.ts';
import { parseBodyText } from '../without-secrets.ts';

const PLACEHOLDERS = ['prompt', 'messages', 'system', 'history', 'id', ...SAMPLING_SETTINGS];
const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;
const ONLY_PLACEHOLDER = /^\{\{\s*(\w+)\s*\}\}$/;

export interface BodyTemplate {
  json: unknown;
  /** The placeholders that it holds. */
  uses: Set<string>;
}

export function mapStrings(value: unknown, map: (text: string) => unknown): unknown {
  if (typeof value === 'string') return map(value);
  if (Array.isArray(value)) return value.map((entry) => mapStrings(entry, map));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [key, mapStrings(entry, map)]),
  );
}

export function parseTemplate(body: unknown, name: string): BodyTemplate {
  const refuse = (cause: string): ElenchusError =>
    new ElenchusError('usage', `The body of ${name} ${cause}`);
  let json = body;
  try {
    if (typeof body === 'string') json = parseBodyText(body);
  } catch {
    throw refuse('is not valid JSON.');
  }
  const uses = new Set<string>();
  mapStrings(json, (text) => {
    for (const [, placeholder = ''] of text.matchAll(PLACEHOLDER)) uses.add(placeholder);
  });
  const unknown = [...uses].find((placeholder) => !PLACEHOLDERS.includes(placeholder));
  if (unknown !== undefined) {
    throw refuse(
      `has the unknown placeholder {{${unknown}}}.${didYouMean(unknown, PLACEHOLDERS)} ` +
        `The placeholders are ${PLACEHOLDERS.join(', ')}.`,
    );
  }
  // YAML reads an unquoted {{name}} as a mapping whose key is a mapping.
  const hasUnquoted = /\{"(\{ \w+ \}|\[object Object\])":null\}/.test(JSON.stringify(json));
  if (hasUnquoted || !(uses.has('prompt') || uses.has('messages'))) {
    throw refuse('needs "{{prompt}}" or "{{messages}}". In YAML, put each placeholder in quotes.');
  }
  return { json, uses };
}

export interface FilledTemplate {
  body: string;
  sampling: Sampling;
  /** The template has no place for the system prompt or the history, so the prompt took them. */
  isFolded: boolean;
}

/** Fills each placeholder in one pass, so that inserted text is never read as a template. */
export function fillTemplate({ json, uses }: BodyTemplate, request: ModelRequest): FilledTemplate {
  const turns = withoutSystem(request.messages);
  const last = request.messages.findLastIndex(({ role }) => role !== 'system');
  const inPrompt = request.messages.filter((message, index) => {
    if (index === last) return true;
    return !uses.has('messages') && !uses.has(message.role === 'system' ? 'system' : 'history');
  });
  const lists = {
    messages: uses.has('system') ? turns : request.messages,
    history: turns.slice(0, -1),
  };
  const values: Record<string, unknown> = {
    ...samplingOf(request),
    ...lists,
    prompt: asOneText(inPrompt),
    system: systemText(request.messages),
    id: randomUUID(),
  };
  const asText = (_: string, placeholder: string): string =>
    placeholder === 'messages' || placeholder === 'history'
      ? asOneText(lists[placeholder])
      : String(values[placeholder] ?? '');
  const filled = mapStrings(json, (text) => {
    const whole = ONLY_PLACEHOLDER.exec(text)?.[1];
    return whole === undefined ? text.replace(PLACEHOLDER, asText) : values[whole];
  });
  const sampling = samplingOf(request);
  for (const setting of SAMPLING_SETTINGS) if (!uses.has(setting)) delete sampling[setting];
  return { body: JSON.stringify(filled), sampling, isFolded: inPrompt.length > 1 };
}
