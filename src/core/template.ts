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

/**
 * Fills each `{{name}}` once: inserted text is never read as a template. A paragraph whose
 * placeholders are all empty is left out, so that a prompt has no empty sections.
 */
export function fill(template: string, values: Record<string, string | number>): string {
  const textOf = (name: string): string => String(values[name] ?? '');
  return template
    .trim()
    .split(/\n{2,}/)
    .filter((paragraph) => {
      const names = placeholdersOf(paragraph);
      return names.length === 0 || names.some((name) => textOf(name) !== '');
    })
    .map((paragraph) => paragraph.replace(PLACEHOLDER, (_, name: string) => textOf(name)))
    .join('\n\n');
}

/** Fills a template that lines of `[system]`, `[user]` or `[assistant]` divide into messages. */
export function fillMessages(template: string, values: Record<string, string | number>): Message[] {
  const [opening = '', ...rest] = template.split(/^\[(system|user|assistant)\]\s*$/m);
  const parts = opening.trim() === '' ? rest : ['user', opening, ...rest];
  return Array.from({ length: parts.length / 2 }, (_, index) => ({
    role: parts[index * 2] as Message['role'],
    content: fill(parts[index * 2 + 1] as string, values),
  }));
}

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
  return `<${tag}${shown.join('')}>\n${text.replace(DELIMITER_START, '&lt;')}\n</${tag}>`;
}
