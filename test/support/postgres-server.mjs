import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';

const DEBIAN_FOLDER = '/usr/lib/postgresql';
const USER = 'tester';
const STARTUP_MS = 60_000;

/** The folder of PostgreSQL's programs. */
export function postgresBin() {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
  const folders = process.env.ELENCHUS_POSTGRES_BIN
    ? [process.env.ELENCHUS_POSTGRES_BIN]
    : [
        ...(process.env.PATH ?? '').split(delimiter),
        ...versions.sort((a, b) => b - a).map((version) => join(DEBIAN_FOLDER, version, 'bin')),
      ];
  const found = folders.find((folder) => existsSync(join(folder, 'initdb')));
  if (found) return found;
  throw new Error('Install PostgreSQL, or set ELENCHUS_POSTGRES_BIN to the folder of its initdb.');
}

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag, name) => Number(execFileSync('id', [flag, name], { stdio: 'pipe' }));
  try {
    return { uid: id('-u', 'postgres'), gid: id('-g', 'postgres') };
  } catch {
    return { uid: id('-u', 'nobody'), gid: id('-g', 'nobody') };
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await promisify(server.close.bind(server))();
  return port;
}

/** Runs SQL on a connection of its own, and gives the last statement's rows. */
export async function sqlOn(url, text, values) {
  const client = new pg.Client({ connectionString: url }).on('error', () => {});
  try {
    await client.connect();
    return [await client.query(text, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/**
 * Ends the server as a crash would when its input closes, which it also does if we are killed. Only
 * a line of input keeps the data.
 */
const KEEPER = `trap '' INT TERM HUP
folder=$1; shift; exec 3<&0
"$@" & server=$!
(read -r _ <&3; asked=$?; kill -QUIT $server; exit $asked) & watcher=$!
wait $server; echo 'The server has ended.' >&2
wait $watcher || rm -rf "$folder"`;

/**
 * Starts a private PostgreSQL on loopback. `settings` are the server's own: `fsync` is off unless
 * it is given, which loses nothing unless the machine itself crashes.
 */
export async function startPostgres(settings = {}) {
  const bin = postgresBin();
  const account = serverAccount();
  const folder = mkdtempSync(join(tmpdir(), 'elenchus-postgres-'));
  const data = join(folder, 'data');
  const password = `pw-${randomBytes(8).toString('hex')}`;
  const port = await freePort();
  const urlOf = (database) => `postgres://${USER}:${password}@127.0.0.1:${port}/${database}`;
  const options = { ...account, cwd: folder };
  let running = null;
  let databases = 0;

  async function start() {
    if (running) return;
    const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: '', fsync: 'off' };
    const flags = Object.entries({ ...all, ...settings }).map((pair) => `--${pair.join('=')}`);
    const words = ['-c', KEEPER, 'keeper', folder, join(bin, 'postgres'), '-D', data, ...flags];
    const child = spawn('sh', words, {
      ...options,
      detached: true,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    running = { child, ended: once(child, 'close') };
    let log = '';
    child.stderr.on('data', (text) => {
      log = `${log}${text}`.slice(-4000);
    });
    for (const deadline = Date.now() + STARTUP_MS; ; await sleep(50)) {
      if (await sqlOn(urlOf('postgres'), 'select 1').catch(() => false)) return;
      if (log.includes('The server has ended.') || Date.now() > deadline) {
        await stop();
        throw new Error(`PostgreSQL did not start:\n${log}`);
      }
    }
  }

  async function stop() {
    running?.child.stdin.end('stop\n');
    await running?.ended;
    running = null;
  }

  async function close() {
    await stop();
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    writeFileSync(join(folder, 'password'), password);
    if (account.uid !== undefined) chownSync(folder, account.uid, account.gid);
    const flags = ['--auth=scram-sha-256', '--pwfile=password', '--encoding=UTF8', '--locale=C'];
    const words = ['-D', data, '-U', USER, '--no-sync', ...flags];
    await promisify(execFile)(join(bin, 'initdb'), words, options);
    await start();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    port,
    password,
    /** The URL of an empty database. `clauses` go to `create database`. */
    async newDatabase(clauses = '') {
      const name = `test_${++databases}`;
      await sqlOn(urlOf('postgres'), `create database ${name} ${clauses}`);
      return urlOf(name);
    },
    start,
    /** An immediate shutdown: the next start recovers as from a crash. */
    stop,
    restart: () => stop().then(start),
    /** Stops the server for good, and deletes its data. */
    close,
  };
}
