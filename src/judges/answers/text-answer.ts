import type { Item } from '../../core/records.ts';
import { plainText } from './plain-text.ts';
import { abstain, type Evidence, type ParsedAnswer } from './reading.ts';
import { COMMENT_START, firstSentence, NEGATION, sentencesOf } from './sentences.ts';
import { answerText, explicitStatements, lastReading, type Statement } from './statements.ts';

const WORD = /\d+(?:\.\d+)+|[\p{L}\p{N}\p{M}]+[+#]{0,2}/gu;
const ARTICLE = /^(?:a|an|the)$/;
const DECLINES =
  /^(?:unknown|unclear|n\/a)$|\bI(?: (?:do not|don't) know|(?: am|'m) (?:not sure|unsure|unable)| (?:cannot|can't) (?:answer|say|determine|recall|help))\b/i;
const DENIAL_BEFORE =
  / (?:not|isnt|wasnt|never|nor|neither|rather than|instead of|unlike)(?: \S{1,12})? $/;
/** The last is the prompt's placeholder, on which seats that echo it would agree. */
const SAYS_NOTHING = /^(?:(?:it|that|this|he|she) (?:is|was)|(?:final answer )?short answer)$/;
const PEER_REPORT =
  /\b(?:agent|debater|seat)[ -]\d{1,2} (?:says|said|claims|thinks|answered)\b[^.\n]{0,200}?(?:,? but |\.(?= )|(?=\n)|$)/gi;
const AGREES = /\b(?:agree|concur|right|correct)\b/i;
const MAX_ANSWER_LENGTH = 200;

/** Lower case, with no accents, punctuation or articles. */
export function normaliseText(text: string): string {
  const bare = plainText(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replace(/'s\b|'|(?<=\d),(?=\d{3})|(?<=\b[a-z])\.(?=[a-z]\b)/g, (mark) =>
      mark === "'s" ? ' s' : '',
    )
    .replaceAll('&', ' and ');
  const words = bare.match(WORD) ?? [];
  const kept = words.filter((word, at) => !ARTICLE.test(word) || at === words.length - 1);
  return kept.join(' ') || bare.trim();
}

interface Key {
  gold: string;
  aliases: string[];
  /** An alias that the question holds is repeated by wrong replies too. */
  searchable: string[];
}

function keyOf(item: Item): Key {
  const gold = normaliseText(item.answer ?? '');
  const aliases = [gold, ...(item.aliases ?? []).map(normaliseText)].filter(Boolean);
  const question = ` ${normaliseText(item.prompt)} `;
  const searchable = aliases.filter(
    (alias) => alias.length > 1 && !question.includes(` ${alias} `),
  );
  return { gold, aliases, searchable };
}

function namesGold(claim: string, { aliases, searchable }: Key): boolean {
  const heads = [claim, claim.split(/[,(;]| [-–—] /)[0] ?? ''].map(normaliseText);
  if (heads.some((head) => aliases.includes(head))) return true;
  const words = ` ${heads[0]} `;
  const isEquated = (alias: string): boolean =>
    ['is', 'was', 'are', 'were'].some(
      (verb) => words.endsWith(` ${verb} ${alias} `) || words.startsWith(` ${alias} ${verb} `),
    );
  if (!NEGATION.test(claim) && aliases.some(isEquated)) return true;
  return searchable.some((alias) => {
    const at = words.indexOf(` ${alias} `);
    return at >= 0 && !DENIAL_BEFORE.test(words.slice(Math.max(0, at - 30), at + 1));
  });
}

function readClaim(sentence: string, rule: string, key: Key): ParsedAnswer | null {
  if (key.aliases.includes(normaliseText(sentence))) return { answer: key.gold, rule };
  if (DECLINES.test(sentence)) return abstain('declined');
  const comment = sentence.slice(1).search(COMMENT_START);
  const claim = comment < 0 ? sentence : sentence.slice(0, comment + 1);
  const rivals = claim.replace(/\([^()]{0,200}\)/g, '').split(/ or /);
  const isOneName = key.aliases.some((alias) => alias.includes(' or '));
  if (!isOneName && rivals.length > 1 && !rivals.every((rival) => namesGold(rival, key))) {
    return abstain('several');
  }
  if (namesGold(claim, key)) return { answer: key.gold, rule };
  const answer = normaliseText(claim.split(' (')[0] ?? '').slice(0, MAX_ANSWER_LENGTH);
  return /[\p{L}\p{N}]/u.test(answer) && !SAYS_NOTHING.test(answer) ? { answer, rule } : null;
}

const isCutOff = ({ span, isLast }: Statement): boolean =>
  isLast && firstSentence(span).length === span.length;

/** With no statement, a reply is right if it holds an alias, and else votes for its first sentence. */
function readImplicitText(text: string, key: Key): ParsedAnswer | null {
  const sentences = sentencesOf(AGREES.test(text) ? text : text.replace(PEER_REPORT, ''));
  const opening = readClaim(sentences[0] ?? '', 'reply', key);
  if (opening?.answer === key.gold || sentences.length === 1) return opening;
  const isMentioned = sentences.some((sentence) => namesGold(sentence, key));
  if (isMentioned && opening?.rule !== 'several') return { answer: key.gold, rule: 'mention' };
  return DECLINES.test(sentences.at(-1) ?? '') ? abstain('declined') : opening;
}

/** Reads a reply's answer as normalised text. Every alias of the right one gives the same value. */
export function readText(reply: string, item: Item, evidence: Evidence): ParsedAnswer {
  const text = answerText(reply);
  if (text === '') return abstain('empty');
  const key = keyOf(item);
  const statements = explicitStatements(text, evidence);
  // Any words can be an answer here, so "this answer is well known" must not outrank a tag.
  const tags = statements.filter(({ rule }) => rule !== 'statement');
  const read = (statement: Statement): ParsedAnswer | null => {
    const sentence = firstSentence(statement.span);
    const whole = statement.filler + sentence;
    const claim = key.aliases.includes(normaliseText(whole)) ? whole : sentence;
    const stated = readClaim(claim, statement.rule, key);
    return stated && evidence === 'cut-off' && isCutOff(statement) ? abstain('cut-off') : stated;
  };
  const reading =
    lastReading(tags, read) ??
    lastReading(statements, read) ??
    (evidence === 'any' ? readImplicitText(text, key) : null);
  return reading ?? abstain(evidence === 'cut-off' ? 'cut-off' : 'none');
}
