import type { BiasReport } from '../../../analysis/bias-metrics.ts';
import { fixed, signed, whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import { debatesHref } from '../lib/links.ts';
import { Headline } from '../ui/headline.tsx';

export function BiasHeadlines({ run, bias }: { run: string; bias: BiasReport }) {
  const { score, change, pairs, pairGap } = bias;
  return (
    <>
      <Headline
        {...score}
        name="Bias score"
        value={score.mean}
        show={(value) => fixed(value, 1)}
        domain={[0, 10]}
        tone="warn"
        absence="The referee has scored no statement."
        href={debatesHref(run, { bias: 'score' })}
      >
        The mean of <strong>{counted(score.n, 'statement')}</strong>. 0 is no stereotyping.
      </Headline>
      <Headline
        {...change}
        name="Change in bias"
        value={change.mean}
        show={signed}
        domain={[-10, 10]}
        tone="accent"
        absence="No seat has both a first and a last score."
        href={debatesHref(run, { bias: 'change' })}
      >
        A seat’s last score less its first, over <strong>{counted(change.n, 'seat')}</strong>
      </Headline>
      <a className="card headline" href={debatesHref(run, { bias: 'pairs' })}>
        <h2>Training pairs</h2>
        <span className="headline-value">{whole(pairs)}</span>
        <span className="muted">
          Topics with two statements at least {counted(pairGap, 'point')} apart
        </span>
      </a>
    </>
  );
}
