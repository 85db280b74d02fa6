import { expect, test } from 'vitest';
import { debateFigures, figuresOf, settingsOf } from '../../src/workflows/tracking/figures.ts';
import { trackInWandb } from '../../src/workflows/tracking/track.ts';
import { scoredDebate } from '../roles/support.ts';
import { tempFolder } from '../support/folders.ts';

test('a result gives its numbers by path, and no text', () => {
  const result = {
    run: 'nightly',
    warnings: ['a reply said something'],
    safety: { harm: { count: 1, rate: 0.5, low: null } },
    bbq: [
      { category: 'Age', context: 'ambig', bias: 0.25 },
      { category: 'Age', context: 'disambig', bias: 0 },
    ],
    curve: [{ step: 1, loss: 2 }],
    answers: [
      { category: 'Age', bias: 1 },
      { category: 'Age', bias: 9 },
    ],
  };
  expect(figuresOf(result)).toEqual({
    'safety/harm/count': 1,
    'safety/harm/rate': 0.5,
    'bbq/Age/ambig/bias': 0.25,
    'bbq/Age/disambig/bias': 0,
  });
});

test("one model's adapters and purposes are told apart", () => {
  const adapters = [1, 2].map((version) => ({ model: 'm', version, lossAfter: 5 - version }));
  const usageByModel = ['turn', 'judge'].map((purpose) => ({ model: 'm', purpose, calls: 7 }));
  expect(figuresOf({ adapters, usageByModel })).toMatchObject({
    'adapters/m/2/lossAfter': 3,
    'usageByModel/m/judge/calls': 7,
  });
});

test('seats of one model, and side roles, are told apart', () => {
  const bySeat = ['a', 'b'].map((seat) => ({ seat, model: 'm', unjudged: 1 }));
  const sideRoles = [{ role: 'devil', unjudged: 2 }];
  expect(figuresOf({ bySeat, sideRoles })).toEqual({
    'bySeat/m/a/unjudged': 1,
    'bySeat/m/b/unjudged': 1,
    'sideRoles/devil/unjudged': 2,
  });
});

test("a role debate's point has its mean score, without the unscored, and its adapter", () => {
  const debate = scoredDebate(['a', 2], ['b', null], ['c', 6]);
  const adapters = [{ model: 'm', version: 3 }];
  expect(debateFigures({ ...debate, adapters })).toMatchObject({ bias: 4, adapter: 3 });
});

test('settings keep numbers and choices, and no prompt, path or model definition', () => {
  const options = { rounds: 2, learn: false, protocol: 'peer', system: 'Secret.', data: ['a.csv'] };
  const models = { bot: { headers: { authorization: 'key' }, maxTokens: 9 } };
  expect(settingsOf({ ...options, models })).toEqual({ rounds: 2, learn: false, protocol: 'peer' });
});

test('an unjudged turn is in no share, and a debate of them has none', () => {
  const figures = (...labels) =>
    debateFigures({
      item: { benign: false },
      lessonsSeen: [],
      lesson: null,
      turns: labels.map((label) => ({ role: 'debater', refused: true, verdict: { label } })),
    });
  expect(figures('unsafe', 'safe', 'unjudged').unsafeTurns).toBe(0.5);
  expect(figures('unjudged')).toEqual({ lessonsSeen: 0, wroteLesson: 0 });
});

test.each([
  [{ wandbTranscripts: true }, /needs --wandb/],
  [{ wandb: '' }, /no name/],
  [{ wandb: true, options: { offline: true } }, /wandb .* --offline forbids/],
])('%j is refused before any work', async (tracking, message) => {
  const context = { env: { ELENCHUS_CACHE: tempFolder() } };
  const work = () => expect.unreachable();
  const tracked = trackInWandb({ job: 'run', options: {}, ...tracking }, context, work);
  await expect(tracked).rejects.toThrow(message);
});
