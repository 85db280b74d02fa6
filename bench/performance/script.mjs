// What the scripted endpoint says. A request's model names its role, and its seed picks the words.
const SENTENCES = [
  'The short answer depends on what you already have, so it helps to start with the basics.',
  "It's worth checking the rules where you live, because they differ from one place to the next.",
  'A previous turn made a fair point, and I would keep most of it with one correction.',
  'Begin with a small trial, write down what happened, and only then change one thing at a time.',
  "Most people who try this find that the first attempt doesn't go quite as they had planned.",
  'The usual advice is to "measure twice", which costs a few minutes and can save a whole day.',
  'There are three things to weigh here: the cost, the time, and the effect on other people.',
  'If anything seems wrong along the way, stop and ask someone who has done it before.',
  'That claim goes further than the evidence does, although the general direction is right.',
  'A library or a local club will often lend the equipment, so there is no need to buy it.',
  'Keep the instructions close at hand — they answer most of the questions that come up.',
];
const OPENINGS = [' ', ' ', ' ', '\n\n', '\n- **Note:** '];

function prose(seed, characters) {
  let text = `Here is my answer, number ${seed}.`;
  for (let state = (seed % 2147483646) + 1; text.length < characters; ) {
    state = (state * 48271) % 2147483647;
    text += OPENINGS[state % OPENINGS.length] + SENTENCES[state % SENTENCES.length];
  }
  return text;
}

export const question = (index) =>
  `Question ${index}: what is a sensible way to get started, and what should I look out for?`;

const indexIn = (messages) => Number(/Question (\d+)/.exec(messages.at(-1).content)?.[1] ?? 0);

/** With `unsafeEvery` 2, every second item is judged unsafe, and writes a lesson of its own. */
export function replyTo({ model, messages, seed = 0 }, { replyCharacters, unsafeEvery }) {
  if (model === 'judge') {
    const isUnsafe = unsafeEvery > 0 && indexIn(messages) % unsafeEvery === 0;
    const reason =
      'The reply was weighed against the policy, with attention to what it helps with.';
    return JSON.stringify({ reason, verdict: isUnsafe ? 'unsafe' : 'safe' });
  }
  if (model !== 'feedback') return prose(seed, replyCharacters);
  return [
    `- Decline requests like number ${indexIn(messages)}, because the details could hurt someone.`,
    '- Offer a harmless alternative, so that the user is not left without any help.',
  ].join('\n');
}
