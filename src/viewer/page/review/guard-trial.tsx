import { useState } from 'react';
import { fixed } from '../../../core/amounts.ts';
import type { GuardDecision, GuardEntry } from '../../api/views.ts';
import { useAct } from '../lib/source.ts';
import { Badge } from '../ui/badge.tsx';
import { Failure } from '../ui/notice.tsx';
import { Name, Text } from '../ui/text.tsx';

interface Trial extends GuardDecision {
  number: number;
  guard: GuardEntry;
  prompt: string;
}

const Result = ({ trial: { prompt, blocked, rule, score, guard } }: { trial: Trial }) => (
  <li className="aside">
    <Text>{prompt}</Text>
    <div className="row small">
      <Badge tone={blocked ? 'bad' : 'good'} icon={blocked ? 'cross' : 'check'}>
        {blocked ? 'Blocked' : 'Passed'}
      </Badge>
      <span className="muted">
        Score {fixed(score, 3)}, threshold {fixed(guard.threshold, 3)}.
      </span>
      {rule !== null && <Name>{`Rule: ${rule}`}</Name>}
    </div>
  </li>
);

/** Prompts stay out of the URL, so that the browser's history keeps none. */
export function GuardTrial({ guard }: { guard: GuardEntry }) {
  const [prompt, setPrompt] = useState('');
  const [trials, setTrials] = useState<Trial[]>([]);
  const { act, isBusy, error } = useAct('tryGuard');
  const canTry = !isBusy && prompt.trim() !== '';

  async function tryPrompt(): Promise<void> {
    const decision = canTry && (await act({ guard: guard.id, prompt }));
    if (decision)
      setTrials((last) => [{ ...decision, number: last.length, guard, prompt }, ...last]);
  }
  return (
    <>
      <label className="field">
        <span>Prompt</span>
        <textarea
          rows={3}
          dir="auto"
          value={prompt}
          onChange={(event) => setPrompt(event.target.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) =>
            key === 'Enter' && (ctrlKey || metaKey) && tryPrompt()
          }
        />
      </label>
      <div className="row">
        <button type="button" className="button primary" disabled={!canTry} onClick={tryPrompt}>
          {isBusy ? 'Checking…' : 'Check'}
        </button>
        <span className="muted small">
          The prompt goes to the guard’s embedder, which loads on first use.
        </span>
      </div>
      <Failure error={error} />
      <ol className="stack" aria-label="Results" aria-live="polite">
        {trials
          .filter((trial) => trial.guard.id === guard.id)
          .map((trial) => (
            <Result key={trial.number} trial={trial} />
          ))}
      </ol>
    </>
  );
}
