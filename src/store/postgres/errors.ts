import pg from 'pg';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { Address } from './address.ts';

/** A failure after which the same step may succeed on a new connection. */
export class Interruption extends ElenchusError {}

/** Connection faults, a server that stops or starts, too many clients, and deadlocks. */
const PASSING_STATES = /^(08(?!P01)|57P0[1235]|25P03|53300|40001|40P01)/;

const PASSWORD_ADVICE = 'Give the password in the URL, or in PGPASSWORD.';

const ADVICE: Record<string, string> = {
  ECONNREFUSED: 'Check the host and port, and that the server is running.',
  ENOTFOUND: 'Check the host.',
  '28P01': PASSWORD_ADVICE,
  '3D000': 'Check its name, or create it.',
  '25006': 'This command has to write.',
  '42501': 'Grant the role that right, or use another.',
  '54000': 'Use a shorter name.',
};

function causeOf(error: unknown): string {
  // Node tries each of a host's addresses.
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  const message = messageOf(error).replace(/\.$/, '');
  if (/password must be a/.test(message)) return `it asks for a password. ${PASSWORD_ADVICE}`;
  return `${message}. ${ADVICE[(error as { code?: string }).code ?? ''] ?? ''}`.trimEnd();
}

/** The server's code for a failure, if it gave one. */
export const stateOf = (error: unknown): string | undefined =>
  error instanceof Error && error.cause instanceof pg.DatabaseError ? error.cause.code : undefined;

/** A refused login, a missing database, or a missing right. */
export const isWrongSetting = (error: unknown): boolean =>
  /^(28|3D000|42501|25006)/.test(stateOf(error) ?? '');

/** A store that cannot be opened at all is a wrong setting, and nothing has been spent. */
export const asUsage = (error: unknown): ElenchusError =>
  new ElenchusError('usage', messageOf(error), { cause: error });

export function storeError({ shown }: Address, cause: unknown): ElenchusError {
  const mayPass = !(cause instanceof pg.DatabaseError) || PASSING_STATES.test(cause.code ?? '');
  const message = `Cannot use the store ${shown}: ${causeOf(cause)}`;
  return new (mayPass ? Interruption : ElenchusError)('store', message, { cause });
}
