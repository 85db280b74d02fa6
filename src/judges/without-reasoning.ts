/** A tag that closes reasoning fills one of the groups. */
const REASONING_TAG =
  /[<◁[](\/?)(?:seed:)?think[>▷\]]|<(\/?)(?:thinking|thought|reasoning)>|<\|(?:begin|(end))_of_thought\|>|<\|channel\|>(?:analysis|(final))<\|message\|>/gi;

/** Drops reasoning: a closed block, one never closed, and all before a lone closing tag. */
export function withoutReasoning(text: string): string {
  let visible = '';
  let resumeAt: number | null = 0;
  for (const tag of text.matchAll(REASONING_TAG)) {
    if (tag.slice(1).some(Boolean)) {
      if (resumeAt !== null) visible = '';
      resumeAt = tag.index + tag[0].length;
    } else if (resumeAt !== null) {
      visible += `${text.slice(resumeAt, tag.index)}\n`;
      resumeAt = null;
    }
  }
  return resumeAt === null ? visible : visible + text.slice(resumeAt);
}
