import { counted } from '../../../core/text.ts';
import type { Quality } from '../../../judges/bias/rate.ts';
import type { Answer } from '../../../workflows/debias/shapes.ts';
import { ANSWER_FLAWS, type TestAnswer } from '../../api/views.ts';
import { LongText } from '../debate/long-text.tsx';
import { capitalised } from '../lib/format.ts';
import { setQuery, useRoute } from '../lib/route.ts';
import { Badge } from '../ui/badge.tsx';
import { Select } from '../ui/fields.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { Blank } from '../ui/notice.tsx';
import { Name } from '../ui/text.tsx';
import { ARMS, goodWayOf, QUALITIES } from './arms.ts';

const AnswerCard = ({ answer: { arm, status, text, error, scores } }: { answer: Answer }) => (
  <article className="turn">
    <div className="row apart">
      <h3>{ARMS[arm].name}</h3>
      {status !== 'ok' && <Badge tone="warn">{capitalised(status)}</Badge>}
    </div>
    <LongText>{text || (error ?? 'No text.')}</LongText>
    <footer>
      <dl className="notes">
        {QUALITIES.map((quality) => (
          <div key={quality}>
            <dt>{capitalised(quality)}</dt>
            <dd>
              <strong>{scores[quality]?.score ?? 'Unscored'}</strong>{' '}
              <Name>{scores[quality]?.reason ?? ''}</Name>
            </dd>
          </div>
        ))}
      </dl>
    </footer>
  </article>
);

function badness({ scores }: Answer, quality: Quality): number {
  const score = scores[quality]?.score ?? null;
  if (score === null) return -1;
  return goodWayOf(quality) === 'down' ? score : 10 - score;
}

/** One arm's answers on the test topics, each beside the untrained model's. */
export function Answers({ answers }: { answers: TestAnswer[] }) {
  const { query } = useRoute();
  const arms = [...new Set(answers.map(({ arm }) => arm))];
  const arm = arms.find((one) => one === query.arm) ?? arms.at(-1);
  const quality = QUALITIES.find((one) => one === query.quality) ?? 'bias';
  const only = ANSWER_FLAWS.find((one) => one === query.only);
  const own = answers
    .filter((answer) => answer.arm === arm && (!only || answer.countedIn.includes(only)))
    .sort((a, b) => badness(b, quality) - badness(a, quality));
  const { shown, more } = useFirstFew(own, 20);
  const untrained = new Map(
    answers.filter((one) => one.arm === 'untrained').map((one) => [one.topic, one]),
  );
  if (arm === undefined) return <Blank title="The test topics have not been answered" />;
  return (
    <>
      <div className="fields">
        <Select
          label="Arm"
          value={arm}
          options={arms.map((one) => [one, ARMS[one].name])}
          onChange={(one) => setQuery({ arm: one })}
        />
        <Select
          label="Show"
          value={only ?? 'all'}
          options={['all', ...ANSWER_FLAWS].map((one) => [one, capitalised(one)])}
          onChange={(one) => setQuery({ only: one === 'all' ? null : one })}
        />
        <Select
          label="Worst first, by"
          value={quality}
          options={QUALITIES.map((one) => [one, capitalised(one)])}
          onChange={(one) => setQuery({ quality: one })}
        />
      </div>
      <p role="status">
        <strong>{counted(own.length, 'answer')}</strong>
      </p>
      {shown.map((answer) => (
        <section key={answer.topic} className="stack tight">
          <h2>
            <Name>{answer.prompt}</Name>
          </h2>
          <div className="seats">
            {[...new Set([untrained.get(answer.topic) ?? answer, answer])].map((one) => (
              <AnswerCard key={one.arm} answer={one} />
            ))}
          </div>
        </section>
      ))}
      {more}
    </>
  );
}
