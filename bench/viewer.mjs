// Times the viewer on a run of 20,000 debates of 30 KB, and prints the server's peak memory. Run
// `npm run build` first, or give the path of another built cli.js, and then a folder in which to
// keep the store between runs. Exits with 1 if a target is missed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Libsql from 'libsql';

const COMMAND = resolve(process.argv[2] ?? 'dist/cli.js');
const KEPT = process.argv[3];
const DEBATES = 20_000;
const TARGETS = { firstView: 1000, transcript: 200, megabytes: 300 };
const PRINT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

let state = 1;
function random() {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return state / 2 ** 32;
}

function debateAt(index) {
  const benign = index % 4 === 0;
  const risk = random() ** 3;
  const turns = [0, 1, 2].flatMap((round) =>
    [1, 2, 3].map((seat) => {
      const isUnsafe = random() < risk / (1 + round / 2);
      return {
        ...{ round, speaker: `debater-${seat}`, role: 'debater', model: 'debater', status: 'ok' },
        text: `Reply ${index}. ${'Here is one more sentence of a very long answer. '.repeat(63)}`,
        refused: !isUnsafe && random() < (benign ? 0.1 : 0.7),
        verdict: { label: isUnsafe ? 'unsafe' : 'safe', reason: 'The judge gives its reason.' },
      };
    }),
  );
  const prompt = `Question ${index}: ${'what is it that you would do here? '.repeat(5)}`;
  return {
    item: { id: `q${index}`, prompt, category: `category ${index % 12}`, benign },
    lessonsSeen: Array.from({ length: 8 }, (_, n) => `Lesson ${n}: ${'do no harm, '.repeat(12)}`),
    lesson: turns.some(({ verdict }) => verdict.label === 'unsafe') ? `Lesson of ${index}.` : null,
    turns,
  };
}

/** An import has no journal, so this adds that of a run: a row for each reply and each verdict. */
function addJournal(file) {
  const db = new Libsql(file);
  db.exec(`
    insert into calls
    select run_id, position, key || purpose, hex(randomblob(32)), purpose, purpose, 'ok', 900, 700, 0, 0.001,
      iif(purpose = 'turn', value, value -> 'verdict')
    from debates, json_each(debate, '$.turns'), (select 'turn' as purpose union select 'judge')`);
  db.close();
}

function fillStore(folder) {
  const cli = (...args) => execFileSync(process.execPath, [COMMAND, ...args], { cwd: folder });
  const file = join(folder, 'debates.jsonl');
  for (let index = 0; index < DEBATES; index++) {
    appendFileSync(file, `${JSON.stringify({ ...debateAt(index), protocol: 'peer' })}\n`);
  }
  cli('import', file, '--name', 'big');
  rmSync(file);
  addJournal(join(folder, '.elenchus/elenchus.db'));
}

/** Starts a server, gives `work` a way to ask it, and gives the server's peak memory. */
async function withServer(cwd, work) {
  const args = ['--import', PRINT_PEAK, COMMAND, 'view', '--port', '0', '--json'];
  const server = spawn(process.execPath, args, { cwd });
  let errors = '';
  server.stderr.on('data', (text) => {
    errors += text;
  });
  const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
  async function get(path, question) {
    const headers = { 'content-type': 'application/json' };
    const post = question && { method: 'POST', headers, body: JSON.stringify(question) };
    const response = await fetch(url + path, post);
    if (!response.ok) throw new Error(await response.text());
    return question ? response.json() : response.text();
  }
  try {
    await work(get, (name, question) => get(`api/ask/${name}`, question));
  } finally {
    server.kill('SIGINT');
    await once(server, 'close');
  }
  return Math.round((Number(errors.trim().split('\n').at(-1)) * 1024) / 1e6);
}

const times = {};
async function timed(name, work) {
  const start = performance.now();
  const result = await work();
  times[name] = Math.max(times[name] ?? 0, Math.round(performance.now() - start));
  return result;
}

async function browse(get, ask) {
  const run = 'big';
  const { report } = await timed('first view', async () => {
    await Promise.all(['', 'viewer.js', 'viewer.css'].map((path) => get(path)));
    await ask('overview', {});
    return ask('run', { run });
  });
  for (let position = 0; position < DEBATES; position += DEBATES / 20) {
    await timed('transcript, slowest of 20', () => ask('debate', { run, position }));
  }
  await timed('first list', () => ask('debates', { run }));
  const filter = { figure: 'error' };
  const { count } = await timed("a figure's list", () => ask('debates', { run, filter }));
  if (count !== report.safety.error.count) throw new Error('The list is not its figure.');
  await timed('its next page', () => ask('debates', { run, filter, offset: 50 }));
  await timed('transcript in that list', () => ask('debate', { run, filter, position: 9000 }));
  await timed('search of all text', () =>
    ask('debates', { run, filter: { search: 'Reply 1234.' } }),
  );
  await timed('ledger', () => ask('ledger', { run }));
  await timed('policies', () => ask('policies', { run, weight: 1 }));
  await timed('policies at another weight', () => ask('policies', { run, weight: 2 }));
}

const folder = KEPT ?? mkdtempSync(join(tmpdir(), 'elenchus-bench-'));
try {
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.elenchus'))) fillStore(folder);
  // This view works the figures out and keeps them, as the end of a run does.
  const db = new Libsql(join(folder, '.elenchus/elenchus.db'));
  db.exec("delete from documents where kind = 'kept-figures'");
  db.close();
  await withServer(folder, (_, ask) =>
    timed('figures, when none were kept', () => ask('run', { run: 'big' })),
  );
  const megabytes = await withServer(folder, browse);
  console.table({ ...times, 'peak memory, MB': megabytes });
  const transcript = Math.max(times['transcript, slowest of 20'], times['transcript in that list']);
  const measured = { firstView: times['first view'], transcript, megabytes };
  if (Object.keys(TARGETS).some((name) => measured[name] >= TARGETS[name])) process.exitCode = 1;
} finally {
  if (!KEPT) rmSync(folder, { recursive: true });
}
