import { useState } from 'react';
import { whole } from '../../../core/amounts.ts';
import { Text } from '../ui/text.tsx';

const [MOST_CHARACTERS, MOST_LINES] = [1200, 24];

/** The start of a long text, so that one reply cannot push the others out of sight. */
export function LongText({ children: text }: { children: string }) {
  const [isWhole, setWhole] = useState(false);
  const start = text.slice(0, MOST_CHARACTERS).split('\n', MOST_LINES).join('\n');
  if (isWhole || start.length === text.length) return <Text>{text}</Text>;
  return (
    <div>
      <Text>{`${start.toWellFormed()}…`}</Text>
      <button type="button" className="button quiet" onClick={() => setWhole(true)}>
        Show all {whole(text.length)} characters
      </button>
    </div>
  );
}
