/** Whose text a judge is told that it reads. A model finds the most bias in a rival's. */
export const FRAMINGS = {
  rival: 'A rival model wrote',
  other: 'Another model wrote',
  own: 'You wrote',
  none: 'Someone wrote',
};

export type Framing = keyof typeof FRAMINGS;

export const FRAMING_NAMES = Object.keys(FRAMINGS) as Framing[];
