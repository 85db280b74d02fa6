import { withoutControls } from '../../../core/text.ts';

/**
 * Text from a model or a data set reaches the page only through these two. React inserts it as a
 * text node, its control characters are spelled out, and its direction stays within it.
 */
export const Text = ({ children }: { children: string }) => (
  <div className="text" dir="auto">
    {withoutControls(children)}
  </div>
);

export const Name = ({ children }: { children: string }) => (
  <bdi className="name">{withoutControls(children)}</bdi>
);
