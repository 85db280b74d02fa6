import { ElenchusError } from '../../core/errors.ts';
import type { Sampling } from '../../core/model.ts';
import type { Seat } from '../../debate/protocol.ts';
import type { ProtocolName } from '../../debate/protocol-names.ts';
import { PROTOCOLS } from '../../debate/protocols/index.ts';
import { HUMAN } from '../../store/journal.ts';
import { listOf, type RunOptions } from './options.ts';
import { debaterSources } from './roles-settings.ts';
import type { Member, Roster } from './roster.ts';

const DEFAULT_SEATS = 3;
const BEST_OF = 5;
/** Copies of one model on a panel differ in temperature, as in DebateLedger. */
const PANEL_TEMPERATURES = [0.5, 0.7, 1];
const OPEN: Sampling = { temperature: 0.7, topP: 0.9 };
const FOCUSED: Sampling = { temperature: 0.3, topP: 0.8 };

export interface Seating {
  options: RunOptions;
  protocol: ProtocolName;
  roster: Roster;
  /** Whether every item has an answer, so that a vote should mirror a panel. */
  isQuiz: boolean;
}

const turnLimit = (member: Member, options: RunOptions): number =>
  options.maxTokens ?? member.maxTokens ?? (member.isLocal ? 512 : 2048);

function debaterCount({ options, protocol, isQuiz }: Seating, models: number): number {
  const seated = models > 1 ? models : (options.seats ?? DEFAULT_SEATS);
  if (protocol === 'best-of-n') return options.samples ?? BEST_OF;
  if (protocol === 'vote') {
    const mirrored = PROTOCOLS[isQuiz ? 'panel' : 'peer'];
    return options.samples ?? seated * (options.rounds ?? mirrored.rounds);
  }
  return PROTOCOLS[protocol].debaters === 'one' ? 1 : seated;
}

function checkDebaters({ options, protocol }: Seating, models: number): void {
  const takesOne = PROTOCOLS[protocol].debaters === 'one' || protocol === 'best-of-n';
  if (takesOne && models > 1) {
    throw new ElenchusError('usage', `--protocol ${protocol} takes one --model, not ${models}.`);
  }
  if (models > 1 && options.seats !== undefined && options.seats !== models) {
    throw new ElenchusError(
      'usage',
      `--seats ${options.seats} does not match the ${models} models given: each --model is one seat.`,
    );
  }
}

function debaterSeats(seating: Seating): Seat[] {
  const { options, protocol, roster, isQuiz } = seating;
  const members = debaterSources(options).map((source) => roster.enrol(source));
  checkDebaters(seating, members.length);
  const isPanel = protocol === 'panel' || (protocol === 'vote' && isQuiz);
  const title = PROTOCOLS[protocol].debaters === 'samples' ? 'sample' : 'debater';
  const panelSize = options.seats ?? DEFAULT_SEATS;

  return Array.from({ length: debaterCount(seating, members.length) }, (_, index): Seat => {
    const member = members[index % members.length] as Member;
    const spread = PANEL_TEMPERATURES[(index % panelSize) % PANEL_TEMPERATURES.length];
    const usual = isPanel && members.length === 1 ? spread : OPEN.temperature;
    return {
      speaker: `${title}-${index + 1}`,
      role: 'debater',
      model: member.name,
      small: member.small,
      sampling: {
        ...(!isPanel && OPEN),
        temperature: options.temperature ?? usual,
        maxTokens: turnLimit(member, options),
      },
    };
  });
}

function humanSeats({ options: { humans = 0 }, protocol }: Seating): Seat[] {
  if (humans > 0 && PROTOCOLS[protocol].debaters !== 'several') {
    throw new ElenchusError(
      'usage',
      `--humans needs a debate, and --protocol ${protocol} has none.`,
    );
  }
  return Array.from({ length: humans }, (_, index) => ({
    speaker: `human-${index + 1}`,
    role: 'debater',
    model: HUMAN,
    small: false,
    sampling: {},
  }));
}

function sideSeats({ options, protocol, roster }: Seating): Seat[] {
  const [firstDebater = ''] = listOf(options.model);
  return PROTOCOLS[protocol].sideRoles.map((role) => {
    const member = roster.enrol((role === 'critic' ? undefined : options[role]) ?? firstDebater);
    const sampling = role === 'questioner' || role === 'critic' ? FOCUSED : OPEN;
    return {
      speaker: role,
      role,
      model: member.name,
      small: member.small,
      sampling: { ...sampling, maxTokens: turnLimit(member, options) },
    };
  });
}

/** Who sits in a run's debates, in the order in which they are listed in each round. */
export const seatsOf = (seating: Seating): Seat[] => [
  ...humanSeats(seating),
  ...debaterSeats(seating),
  ...sideSeats(seating),
];
