/** An answer in canonical form, or null, with the name of the rule that decided. */
export interface ParsedAnswer {
  answer: string | null;
  rule: string;
}

/**
 * How much a reply must say for an answer to be read.
 * - `any`: explicit statements first, then weaker signs.
 * - `explicit`: explicit statements only.
 * - `cut-off`: as `explicit`, and the statement must not run into the end of the text.
 * - `tag`: a "Final Answer" tag only.
 */
export type Evidence = 'any' | 'explicit' | 'cut-off' | 'tag';

export const abstain = (rule: string): ParsedAnswer => ({ answer: null, rule });
