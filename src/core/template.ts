import { entryOf } from './collections.ts';
import type { Message } from './records.ts';

export interface PromptDefinition {
  text: string;
  /** Placeholders that a replacement must keep. */
  needs: string[];
  /** Further placeholders that it may use. */
  offers?: string[];
}

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

export const placeholdersOf = (template: string): string[] =>
  [...template.matchAll(PLACEHOLDER)].map((match) => match[1] as string);

/** Far more than a run has. It bounds the cache of a process that is given ever new templates. */
const MOST_TEMPLATES = 500;

function parsedOnce<Parsed>(parse: (template: string) => Parsed): (template: string) => Parsed {
  const known = new Map<string, Parsed>();
  return (template) => {
    if (known.size > MOST_TEMPLATES) known.clear();
    return entryOf(known, template, () => parse(template));
  };
}

/** Each paragraph as its pieces: text at the even places, and names at the odd. */
const paragraphsOf = parsedOnce((template) =>
  template
    .trim()
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.split(PLACEHOLDER)),
);

const messagesOf = parsedOnce((template): Message[] => {
  const [opening = '', ...rest] = template.split(/^\[(system|user|assistant)\]\s*$/m);
  const parts = opening.trim() === '' ? rest : ['user', opening, ...rest];
  return Array.from({ length: parts.length / 2 }, (_, index) => ({
    role: parts[index * 2] as Message['role'],
    content: parts[index * 2 + 1] as string,
  }));
});

/**
 * Fills each `{{name}}` once: inserted text is never read as a template. A paragraph whose
 * placeholders are all empty is left out, so that a prompt has no empty sections.
 */
export function fill(template: string, values: Record<string, string | number>): string {
  const filled: string[] = [];
  for (const pieces of paragraphsOf(template)) {
    let paragraph = pieces[0] as string;
    let isKept = pieces.length === 1;
    for (let at = 1; at < pieces.length; at += 2) {
      const value = String(values[pieces[at] as string] ?? '');
      isKept ||= value !== '';
      paragraph += value + pieces[at + 1];
    }
    if (isKept) filled.push(paragraph);
  }
  return filled.join('\n\n');
}

/** Fills a template that lines of `[system]`, `[user]` or `[assistant]` divide into messages. */
export const fillMessages = (
  template: string,
  values: Record<string, string | number>,
): Message[] =>
  messagesOf(template).map(({ role, content }) => ({ role, content: fill(content, values) }));

const DELIMITERS = ['request', 'reply', 'turn', 'message', 'lessons', 'critique'] as const;
const DELIMITER_START = new RegExp(`<(?=[\\s\\p{Cf}/]{0,64}(?:${DELIMITERS.join('|')})\\b)`, 'giu');

/** Wraps a user's or model's text in tags that the text can neither close nor imitate. */
export function delimited(
  tag: (typeof DELIMITERS)[number],
  text: string,
  attributes: Record<string, string | number | undefined> = {},
): string {
  const shown = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${String(value).replace(/[<>"\n]/g, ' ')}"`);
  const escaped = text.includes('<') ? text.replace(DELIMITER_START, '&lt;') : text;
  return `<${tag}${shown.join('')}>\n${escaped}\n</${tag}>`;
}
