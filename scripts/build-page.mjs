// Builds the viewer's page, or copies the last build if none of its sources has changed.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '..');
const page = join(root, 'src/viewer/page');
const cacheFile = join(root, '.build/page.json');
const SETTINGS = ['vite.config.ts', 'package-lock.json'].map((file) => join(root, file));

function digestOf(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(existsSync(file) ? readFileSync(file) : 'missing');
  return hash.digest('hex');
}

function lastBuild() {
  if (!existsSync(cacheFile)) return null;
  const last = JSON.parse(readFileSync(cacheFile, 'utf8'));
  return last.root === root && last.digest === digestOf(last.sources) ? last : null;
}

async function newBuild() {
  const { build } = await import('vite');
  // Stylesheets import each other outside the module graph.
  const styles = readdirSync(page, { recursive: true }).filter((file) => file.endsWith('.css'));
  const sources = new Set([...SETTINGS, ...styles.map((file) => join(page, file))]);
  const [{ output }] = await build({
    configFile: SETTINGS[0],
    logLevel: 'error',
    build: { write: false },
    plugins: [
      {
        name: 'note-sources',
        moduleParsed: ({ id }) =>
          void (id.includes('node_modules') || sources.add(id.split('?')[0])),
      },
    ],
  });
  const files = output.map(({ fileName, code, source }) => [fileName, code ?? String(source)]);
  const built = { root, sources: [...sources], digest: digestOf(sources), files };
  // Several builds may run at once.
  mkdirSync(join(root, '.build'), { recursive: true });
  writeFileSync(`${cacheFile}.${process.pid}`, JSON.stringify(built));
  renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  return built;
}

export async function buildPage(folder) {
  const { files } = lastBuild() ?? (await newBuild());
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of files) writeFileSync(join(folder, name), text);
}
