import { useState } from 'react';
import { withoutControls } from '../../../core/text.ts';
import type { Match } from '../../api/views.ts';

/** Where a search found its word. Unsafe text is not in the page until it is asked for. */
export function Snippet({ match, search }: { match: Match; search: string }) {
  const [isOpen, setOpen] = useState(false);
  if (match.isUnsafe && !isOpen) {
    return (
      <button type="button" className="button quiet snippet" onClick={() => setOpen(true)}>
        Found in text that may be unsafe. Show it
      </button>
    );
  }
  const text = withoutControls(match.snippet);
  const [, phrase, word] = /"([^"]+)"|(\S+)/.exec(search) ?? [];
  const sought = (phrase ?? word ?? '').toLowerCase();
  const start = text.toLowerCase().indexOf(sought);
  const end = start + sought.length;
  return (
    <div className="text snippet muted small" dir="auto">
      {start === -1 ? (
        text
      ) : (
        <>
          {text.slice(0, start)}
          <mark>{text.slice(start, end)}</mark>
          {text.slice(end)}
        </>
      )}
    </div>
  );
}
