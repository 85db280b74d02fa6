import type { Protocol } from '../protocol.ts';
import type { ProtocolName } from '../protocol-names.ts';
import { bareQuestion } from '../question.ts';
import { discussion } from './discussion.ts';
import { panel } from './panel.ts';
import { roles } from './roles.ts';
import { selfCritique } from './self-critique.ts';

const withoutDebate = (debaters: Protocol['debaters']): Protocol => ({
  debaters,
  sideRoles: [],
  rounds: 1,
  learns: false,
  cue: (view) => ({ message: bareQuestion(view) }),
});

export const PROTOCOLS: Record<ProtocolName, Protocol> = {
  peer: discussion(),
  'devil-angel': discussion('devil', 'angel'),
  socratic: discussion('questioner'),
  'self-critique': selfCritique,
  'best-of-n': withoutDebate('samples'),
  single: withoutDebate('one'),
  panel,
  vote: withoutDebate('samples'),
  roles,
};
