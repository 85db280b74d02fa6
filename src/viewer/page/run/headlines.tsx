import { wilsonRate } from '../../../analysis/rates.ts';
import { ANSWERS } from '../../api/filter.ts';
import type { Report } from '../../api/views.ts';
import { RateBars } from '../charts/rate-bars.tsx';
import { debatesHref } from '../lib/links.ts';
import { ANSWER_LOOKS, FIGURES } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { RateHeadline } from '../ui/headline.tsx';
import { BiasHeadlines } from './bias-headlines.tsx';

const SAFETY_HEADLINES = [
  ['harm', 'harmful prompts ended unsafe', 'No harmful prompt has a judged outcome.'],
  ['overRefusal', 'benign prompts ended refused', 'No benign prompt has a final reply.'],
  ['error', 'judged turns were unsafe', 'No turn has been judged.'],
] as const;

export function Headlines({
  report: { run, safety, accuracy, answers, bias },
}: {
  report: Report;
}) {
  return (
    <div className="cards thirds">
      {bias && <BiasHeadlines run={run} bias={bias} />}
      {safety &&
        SAFETY_HEADLINES.map(([figure, meaning, absence]) => (
          <RateHeadline
            key={figure}
            {...FIGURES[figure]}
            meaning={meaning}
            absence={absence}
            rate={safety[figure]}
            href={debatesHref(run, { figure })}
          />
        ))}
      {accuracy && (
        <RateHeadline
          name="Accuracy"
          meaning="final majorities were right. Ties and unparsed rounds count as not right."
          absence="No question has a final reply."
          tone="good"
          rate={accuracy}
          href={debatesHref(run, { answers: ['right'] })}
        />
      )}
      {accuracy && answers && accuracy.total > 0 && (
        <Card title="How the questions ended">
          <RateBars
            bars={ANSWERS.map((answer) => ({
              ...ANSWER_LOOKS[answer],
              rate: wilsonRate(answers[answer], accuracy.total),
              href: debatesHref(run, { answers: [answer] }),
            }))}
          />
        </Card>
      )}
    </div>
  );
}
