import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { withoutControls } from '../../../core/text.ts';
import { useKeys } from '../lib/keys.ts';

interface SelectProps {
  label: string;
  value: string;
  options: Array<[value: string, label: string]>;
  onChange: (value: string) => void;
}

export const Select = ({ label, value, options, onChange }: SelectProps) => (
  <label className="field">
    <span>{label}</span>
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {withoutControls(label)}
        </option>
      ))}
    </select>
  </label>
);

interface SearchProps {
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

const TYPING_PAUSE_MS = 200;

/** Reports its text when the typing pauses. "/" leads to it, and Escape out of it. */
export function Search({ placeholder, value, onChange }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  const report = useEffectEvent((text: string) => {
    onChange(text);
    setDraft(null);
  });
  useKeys({ '/': () => input.current?.focus() });
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => report(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <label className="field wide">
      <span>Search</span>
      <input
        ref={input}
        type="search"
        placeholder={placeholder}
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' && event.key !== 'Enter') return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
    </label>
  );
}
