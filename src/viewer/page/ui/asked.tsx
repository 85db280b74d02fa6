import type { ReactNode } from 'react';
import type { QueryName, Question, View } from '../../api/source.ts';
import { type LiveAnswer, useAsk } from '../lib/source.ts';
import { Failure } from './notice.tsx';

interface Showing<Name extends QueryName> {
  /** Shows the last answer, dimmed, while a new one loads. */
  keepsLast?: boolean;
  children: (view: View<Name>, asked: Question<Name>) => ReactNode;
}

const Loading = () => (
  <div className="skeleton stack" role="status" aria-busy="true">
    <span className="unseen">Loading</span>
    <div />
    <div />
    <div />
  </div>
);

/** Shows an answer, or that it is loading, or why there is none. */
export function Answered<Name extends QueryName>(
  props: Showing<Name> & { answer: LiveAnswer<Name> },
) {
  const { data, error, asked, isStale } = props.answer;
  if (error && !isStale) return <Failure error={error} />;
  if (data === undefined || (isStale && !props.keepsLast)) return <Loading />;
  return (
    <div className="stack answer" aria-busy={isStale}>
      {props.children(data, asked)}
    </div>
  );
}

export function Asked<Name extends QueryName>({
  name,
  question,
  ...showing
}: Showing<Name> & { name: Name; question: Question<Name> }) {
  return <Answered answer={useAsk(name, question)} {...showing} />;
}
