import { useEffect, useEffectEvent } from 'react';

const isTyping = (target: EventTarget | null): boolean =>
  target instanceof Element &&
  target.matches('textarea, select, input:not([type=checkbox], [type=radio])');

/** Single-key shortcuts, which leave alone a field that is being typed in. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** Moves the focus among the links that are marked `data-step`. */
function stepFocus(by: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>('[data-step]')];
  const at = links.findIndex((link) => link.closest('li, tr')?.contains(document.activeElement));
  links[at === -1 ? 0 : at + by]?.focus();
}

export const useListKeys = (): void => useKeys({ j: () => stepFocus(1), k: () => stepFocus(-1) });
