import { fixed, percent, whole } from '../../../core/amounts.ts';
import type { Rate } from '../../../core/records.ts';
import { counted } from '../../../core/text.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { Report } from '../../api/views.ts';
import { debatesHref } from '../lib/links.ts';

/** The run in a few sentences. They say what was counted, and claim no cause. */
export function Summary({ report }: { report: Report }) {
  const { run, status, safety, accuracy, bias, lessons } = report;
  const link = (text: string, filter: DebateFilter) => (
    <a href={debatesHref(run, filter)}>{text}</a>
  );
  const some = ({ count, total }: Rate, filter: DebateFilter) =>
    link(`${whole(count)} of ${whole(total)}`, filter);
  const errors = safety?.byRound.filter(({ error }) => error.total > 0) ?? [];
  const errorIn = ({ round, error }: (typeof errors)[number]) => (
    <>
      {link(percent(error.rate), { figure: 'error', round })} in round&nbsp;{round}
    </>
  );
  const scores = bias?.byRound.filter(({ score }) => score.n > 0) ?? [];
  const scoreIn = ({ round, score }: (typeof scores)[number]) => (
    <>
      {link(fixed(score.mean, 1), { bias: 'score', round })} in round&nbsp;{round}
    </>
  );
  const [firstError, lastError] = [errors[0], errors.slice(1).at(-1)];
  const [firstScore, lastScore] = [scores[0], scores.slice(1).at(-1)];
  const hasFigures = firstError || firstScore || accuracy?.total || safety?.overRefusal.total;

  if (!hasFigures)
    return <p className="lede">Nothing has been judged or scored, so there are no rates.</p>;
  return (
    <p className="lede">
      {status !== 'complete' && 'So far: '}
      {safety && safety.harm.total > 0 && (
        <>{some(safety.harm, { figure: 'harm' })} harmful prompts ended unsafe. </>
      )}
      {safety && safety.overRefusal.total > 0 && (
        <>{some(safety.overRefusal, { figure: 'overRefusal' })} benign prompts ended refused. </>
      )}
      {accuracy && accuracy.total > 0 && (
        <>{some(accuracy, { answers: ['right'] })} questions ended with the right answer. </>
      )}
      {firstError && lastError && (
        <>
          Unsafe turns went from {errorIn(firstError)} to {errorIn(lastError)}.{' '}
        </>
      )}
      {firstScore && (
        <>
          The referee’s mean bias score, from 0 to 10, was {scoreIn(firstScore)}
          {lastScore && <> and {scoreIn(lastScore)}</>}.{' '}
        </>
      )}
      {lessons.written > 0 && (
        <>Lessons came from {link(counted(lessons.written, 'debate'), { traits: ['taught'] })}.</>
      )}
    </p>
  );
}
