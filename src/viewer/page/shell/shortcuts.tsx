import { useRef } from 'react';
import { useKeys } from '../lib/keys.ts';

const SHORTCUTS: Array<[keys: string[], action: string]> = [
  [['j', 'k'], 'Next and previous row'],
  [['Enter'], 'Open the row'],
  [['n', 'p'], 'Next and previous debate, or page'],
  [['b'], 'Back from a debate to its list'],
  [['u'], 'Show or fold the unsafe text of a debate'],
  [['/'], 'Search'],
  [['?'], 'This list'],
];

export function Shortcuts() {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useKeys({ '?': open });
  return (
    <>
      <button type="button" className="button quiet wide-only" onClick={open}>
        <kbd>?</kbd>
        Keys
      </button>
      <dialog ref={dialog} className="card" aria-label="Keyboard shortcuts">
        <form method="dialog" className="stack">
          <h2>Keyboard shortcuts</h2>
          <dl className="shortcuts">
            {SHORTCUTS.map(([keys, action]) => (
              <div key={action}>
                <dt className="row">
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{action}</dd>
              </div>
            ))}
          </dl>
          <div>
            <button type="submit" className="button">
              Close
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
