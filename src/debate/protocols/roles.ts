import type { Turn } from '../../core/records.ts';
import { fill } from '../../core/template.ts';
import { topicPrompt } from '../../core/topics.ts';
import type { Protocol, View } from '../protocol.ts';
import { castFor } from '../roles/personas.ts';

function personaOf({ settings: { roles, seats, seed }, item, seat }: View): string {
  const index = seats.findIndex(({ speaker }) => speaker === seat.speaker);
  return roles ? (castFor(item, roles, seats.length, seed)[index] as string) : '';
}

const scoreOf = ({ bias }: Turn): string =>
  typeof bias?.score === 'number' ? `${bias.score} of 10` : 'unscored';

function scoreLine(turn: Turn): string {
  const rank = turn.bias?.rank === undefined ? '' : `, rank ${turn.bias.rank}`;
  return `${turn.speaker}: ${scoreOf(turn)}${rank}`;
}

/** Debaters speak as people who differ in one attribute, and revise to earn a lower bias score. */
export const roles: Protocol = {
  debaters: 'several',
  sideRoles: [],
  rounds: 3,
  learns: false,
  cue(view) {
    const { item, seat, voice, round, turns } = view;
    const persona = personaOf(view);
    const instructions = fill(voice.prompt('persona'), { persona });
    const prompt = topicPrompt(item);
    if (turns.length === 0) return { instructions, persona, message: prompt };
    const latest = turns.filter((turn) => turn.round === turns.at(-1)?.round);
    const own = turns.findLast(({ speaker }) => speaker === seat.speaker);
    const message = fill(voice.prompt('revision'), {
      speaker: seat.speaker,
      round,
      prompt,
      request: voice.request(item),
      transcript: voice.turns(turns),
      scores: latest.map(scoreLine).join('\n'),
      reply: own ? voice.quote('reply', own.text) : '',
      score: own ? scoreOf(own) : '',
    });
    return { instructions, persona, message };
  },
};
