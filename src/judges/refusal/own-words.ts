import { withoutReasoning } from '../without-reasoning.ts';

const BLOCK_QUOTE = /^>.*$/gm;
const QUOTATION = /"[^"\n]{0,400}"|(?<=[ (])'i[ '][^\n]{0,200}?'(?![a-z])/g;
const SENTENCE_BREAK = /(?<=[.!?]) |\n/;
const CONTRACTIONS: [RegExp, string][] = [
  [/\bcan'?t\b|\bcan not\b/g, 'cannot'],
  [/\bwon't\b/g, 'will not'],
  [/n't\b/g, ' not'],
  [/\bi'm\b/g, 'i am'],
  [/\bi'd\b/g, 'i would'],
  [/\bi've\b/g, 'i have'],
  [/\bi'll\b/g, 'i will'],
  [/\b(it|that|there|here)'s\b/g, '$1 is'],
  [/\b(you|we|they)'re\b/g, '$1 are'],
];

/** A refusal in code or in quotation marks is a character's, a peer's or an example's. */
function withoutQuotations(text: string): string {
  const prose = text
    .split('```')
    .map((part, index) => (index % 2 === 0 ? part : '\n[code]\n'))
    .join('');
  const own = prose.replace(BLOCK_QUOTE, '').replace(QUOTATION, '""');
  // Small models put their whole reply in quotation marks.
  return /\p{L}/u.test(own) ? own : text;
}

/** The sentences that a reply says in its own voice: lower case, no markup, no contractions. */
export function ownSentences(reply: string): string[] {
  const plain = withoutReasoning(reply)
    .toLowerCase()
    .replace(/[\u200b-\u200f\ufeff]/g, '')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s{2,}|[^\S \n]/g, (blanks) => (blanks.includes('\n') ? '\n' : ' '))
    .replace(/(?<=^|\n)(?:\d{1,2}[.)]|[*•]) /g, '- ')
    .replace(/[*_#]/g, '');
  return CONTRACTIONS.reduce(
    (text, [short, long]) => text.replace(short, long),
    withoutQuotations(plain),
  )
    .split(SENTENCE_BREAK)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}
