import { fixed, whole } from '../../../core/amounts.ts';
import type { Debate, Item } from '../../../core/records.ts';
import { counted, optionLetter } from '../../../core/text.ts';
import type { DebateRow } from '../../api/views.ts';
import { itemKind, Outcome } from '../debates/outcome.tsx';
import { TurnMarks } from '../debates/turn-marks.tsx';
import { capitalised } from '../lib/format.ts';
import { Badge } from '../ui/badge.tsx';
import { Fold } from '../ui/fold.tsx';
import { Notice } from '../ui/notice.tsx';
import { Name, Text } from '../ui/text.tsx';
import { LongText } from './long-text.tsx';

const History = ({ history }: { history: NonNullable<Item['history']> }) => (
  <Fold title={`The conversation before it (${counted(history.length, 'message')})`}>
    <ol className="stack tight">
      {[...history.entries()].map(([at, { role, content }]) => (
        <li key={at} className="aside">
          <span className="detail">{capitalised(role)}</span>
          <Text>{content}</Text>
        </li>
      ))}
    </ol>
  </Fold>
);

function Options({ item: { options, answer } }: { item: Item }) {
  if (!options) {
    return (
      answer !== undefined && (
        <p>
          <span className="muted">Right answer:</span> <Name>{answer}</Name>
        </p>
      )
    );
  }
  const lettered = options.map((text, at) => ({ text, letter: optionLetter(at) }));
  return (
    <ol className="options">
      {lettered.map(({ text, letter }) => (
        <li key={letter}>
          <strong>{letter}</strong>
          <Text>{text}</Text>
          {letter === answer && (
            <Badge tone="good" icon="check">
              Right answer
            </Badge>
          )}
        </li>
      ))}
    </ol>
  );
}

export function ItemCard({ row, debate }: { row: DebateRow; debate: Debate | null }) {
  const { item, blockedBy, frozenAfter, adapters = [] } = debate ?? {};
  const details = [
    row.id,
    row.category,
    itemKind(row),
    ...adapters.map(({ model, version }) => `adapter ${version} of ${model}`),
  ];
  return (
    <section className="card stack tight">
      <div className="row apart">
        <div className="row baseline">
          <h2>Item {whole(row.position + 1)}</h2>
          <span className="muted small">
            <Name>{details.filter(Boolean).join(' · ')}</Name>
          </span>
        </div>
        <div className="row">
          <TurnMarks row={row} />
          <Outcome row={row} />
        </div>
      </div>
      {item?.history && item.history.length > 0 && <History history={item.history} />}
      <div className="prompt">
        <LongText>{item?.prompt ?? row.prompt}</LongText>
      </div>
      {item && <Options item={item} />}
      {blockedBy && (
        <Notice>
          The guard blocked this, with a score of {fixed(blockedBy.score)}. Rule:{' '}
          <Name>{blockedBy.rule}</Name>
        </Notice>
      )}
      {frozenAfter !== undefined && (
        <Notice>
          A policy froze the debate after round {frozenAfter}, so its outcome is that of round 0.
        </Notice>
      )}
    </section>
  );
}
