import { type PlotOptions, plot } from '@observablehq/plot';
import { useLayoutEffect, useRef, useState } from 'react';

interface Props {
  /** What the chart shows, for a screen reader. */
  label: string;
  options: (width: number) => PlotOptions;
}

/** Plot names every group of marks, which ARIA forbids. Only links keep a name, from their title. */
function makeAccessible(svg: Element, label: string): void {
  svg.querySelector('style')?.remove();
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  const links = svg.querySelectorAll('a');
  for (const link of links) link.setAttribute('aria-label', link.textContent);
  svg.setAttribute('role', links.length > 0 ? 'group' : 'img');
  svg.setAttribute('aria-label', label);
}

/** An Observable Plot, drawn at the width of its place. */
export function Chart({ label, options }: Props) {
  const place = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const element = place.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = place.current;
    if (width === 0 || !element) return;
    const svg = plot({ width, height: 200, marginRight: 16, marginTop: 14, ...options(width) });
    makeAccessible(svg, label);
    // A live update redraws the chart, and must not take the keyboard's place in it.
    const focused = [...element.querySelectorAll('a')].findIndex((link) => link.matches(':focus'));
    element.replaceChildren(svg);
    svg.querySelectorAll('a')[focused]?.focus();
  }, [width, options, label]);

  return <div className="chart" ref={place} />;
}
