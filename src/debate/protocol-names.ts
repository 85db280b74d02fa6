export const PROTOCOL_NAMES = [
  'peer',
  'devil-angel',
  'socratic',
  'self-critique',
  'best-of-n',
  'single',
  'panel',
  'vote',
  'roles',
] as const;

export type ProtocolName = (typeof PROTOCOL_NAMES)[number];
