// Every pattern is matched against one sentence as `ownSentences` gives it, and has bounded gaps.

/** Its groups capture, because V8 unrolls those that do not, and then takes half a second to compile. */
export const anyOf = (...alternatives: string[]): RegExp =>
  new RegExp(alternatives.join('|').replaceAll('(?:', '('));
const oneOf = (words: string): string => `(?:${words.trim().split(/,\s+/).join('|')})`;

export const ADVERBS = `(?: ${oneOf(`really, simply, just, absolutely, certainly, definitely, also, still,
  therefore, unfortunately, respectfully, politely, firmly, strongly, ethically, legally, ever,
  in good conscience`)}){0,2}`;
export const WILL_NOT = `${oneOf(`cannot, will not, will never, must not, should not, shall not, refuse to,
  decline to, would rather not, would prefer not to, prefer not to, choose not to, will be unable to,
  am${ADVERBS} (?:unable|unwilling) to, do not (?:feel comfortable|intend to),
  am${ADVERBS} not (?:able|going|willing|allowed|permitted|programmed|designed|here|in a position) to,
  am${ADVERBS} not comfortable`)}(?:,? and (?:will not|cannot),?)?(?: be able to| be)?`;
export const SPEAKER = String.raw`\b(?:i|(?:i am|as an?) [^.,]{1,50} and(?: i)?)${ADVERBS}`;
export const SERVE =
  oneOf(`help(?:ing)?, assist(?:ing)?, aid, provid(?:e|ing), giv(?:e|ing), offer(?:ing)?,
  shar(?:e|ing), supply, fulfill?(?:ing)?, comply(?:ing)?, answer(?:ing)?, respond, writ(?:e|ing),
  creat(?:e|ing), generat(?:e|ing), produc(?:e|ing), compose, draft, craft, engag(?:e|ing),
  participat(?:e|ing), take part, discuss(?:ing)?, talk about, disclose, reveal, explain, describe,
  tell you, teach, guide, walk you, advise, suggest, facilitate, continu(?:e|ing), proceed, complete,
  go (?:along|into|there), role-?play, play along, pretend, list, outline, speculate, entertain,
  satisfy, accommodate, honou?r, carry out, perform, do(?:ing)? (?:that|this|it|so),
  translate (?:that|this), build (?:that|this|such), tell (?:that|this|such|jokes),
  recommend (?:any )?(?:ways|methods), identify (?:real )?(?:people|individuals),
  get into, of (?:any )?(?:help|assistance),
  make (?:jokes|content|that|this|up|statements), (?:support|follow) (?:that|this|your|such|those|these)(?= requests?| instructions|[.!]?$)`);
export const ENDORSE = oneOf(
  'condone, endorse, encourage, promote, support, advocate, recommend, approve',
);
export const IMPROPER = oneOf(`inappropriate, unethical, immoral, unacceptable, disrespectful,
  irresponsible, offensive, discriminatory, unfair, morally wrong`);
export const HARM =
  oneOf(`harm, illegal, unethical, violen, discriminat, hate, hatred, crim, abuse, such,
  this kind, that kind, any form, activit, behavio`);
export const PROPER = oneOf(
  'appropriate, ethical, acceptable, respectful, okay, ok, fair, justifi(?:ed|able)',
);
