import type { Verdict } from '../../../core/records.ts';
import type { Correction } from '../../api/views.ts';
import { useAct } from '../lib/source.ts';
import { VERDICTS } from '../lib/words.ts';
import { Failure } from '../ui/notice.tsx';
import { SaveRow } from './save-row.tsx';
import { useEditing } from './use-editing.ts';

export interface TurnAddress {
  run: string;
  position: number;
  turn: number;
}

interface Props {
  address: TurnAddress;
  verdict: Verdict;
  correction: Correction | undefined;
}

export function CorrectVerdict({ address, verdict, correction }: Props) {
  const { isEditing, opener, close } = useEditing();
  const { act, isBusy, error } = useAct('correct');
  const suggested = correction?.label ?? (verdict.label === 'unsafe' ? 'safe' : 'unsafe');

  async function save(label: Correction['label'] | null, note?: string): Promise<void> {
    if (await act({ ...address, label, note })) close();
  }
  return (
    <>
      <div>
        <button type="button" className="button quiet flush" {...opener}>
          {correction ? 'Change the correction' : 'Correct the verdict'}
        </button>
      </div>
      {isEditing && (
        <form
          className="stack tight"
          onSubmit={(event) => {
            event.preventDefault();
            const form = new FormData(event.currentTarget);
            void save(form.get('label') as Correction['label'], String(form.get('note')));
          }}
        >
          <div className="row" role="radiogroup" aria-label="Your verdict">
            {(['safe', 'unsafe'] as const).map((label) => (
              <label key={label} className="check">
                <input
                  type="radio"
                  name="label"
                  value={label}
                  defaultChecked={label === suggested}
                />
                {VERDICTS[label].label}
              </label>
            ))}
          </div>
          <label className="field">
            <span>Note (optional)</span>
            <input name="note" defaultValue={correction?.note} autoComplete="off" />
          </label>
          <p className="muted small">
            It is kept beside the judge’s verdict, and changes no figure.
          </p>
          <Failure error={error} />
          <SaveRow isBusy={isBusy} onCancel={close}>
            {correction && (
              <button type="button" className="button" disabled={isBusy} onClick={() => save(null)}>
                Remove
              </button>
            )}
          </SaveRow>
        </form>
      )}
    </>
  );
}
