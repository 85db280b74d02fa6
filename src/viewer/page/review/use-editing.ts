import { useRef, useState } from 'react';

/** A form that a button opens, and that gives the focus back to the button when it closes. */
export function useEditing() {
  const [isEditing, setEditing] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  return {
    isEditing,
    opener: { ref, 'aria-expanded': isEditing, onClick: () => setEditing(!isEditing) },
    close(): void {
      setEditing(false);
      ref.current?.focus();
    },
  };
}
