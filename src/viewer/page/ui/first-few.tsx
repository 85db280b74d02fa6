import { useState } from 'react';
import { whole } from '../../../core/amounts.ts';

const MORE_AT_A_TIME = 200;

/** The start of a long list, and the button that shows more of it. */
export function useFirstFew<Value>(values: Value[], count: number) {
  const [limit, setLimit] = useState(count);
  const hidden = values.length - limit;
  const more = hidden > 0 && (
    <div>
      <button
        type="button"
        className="button quiet"
        onClick={() => setLimit(limit + MORE_AT_A_TIME)}
      >
        Show more ({whole(hidden)} left)
      </button>
    </div>
  );
  return { shown: values.slice(0, limit), more };
}
