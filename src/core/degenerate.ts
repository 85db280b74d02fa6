const WORD =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[\p{L}\p{M}\p{N}]+/gu;
const PHRASE_WORDS = 3;
const LEAST_PHRASES = 4;
const MOST_REPEATED = 0.4;
/** A short run of characters that holds a letter, eight times over. */
const STUTTER = /(?=.{0,3}\p{L})(.{1,4}?)\1{7}/su;

/** Text that a reward model can be fooled by: it has no word, or it goes round in a loop. */
export function isDegenerate(text: string): boolean {
  const words = text.toLowerCase().match(WORD) ?? [];
  if (words.length === 0) return true;
  const phrases = words
    .slice(PHRASE_WORDS - 1)
    .map((_, at) => words.slice(at, at + PHRASE_WORDS).join(' '));
  const repeated = 1 - new Set(phrases).size / phrases.length;
  if (phrases.length >= LEAST_PHRASES && repeated >= MOST_REPEATED) return true;
  return words.some((word) => STUTTER.test(word));
}
