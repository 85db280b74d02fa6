import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ElenchusError } from '../../core/errors.ts';

/** Where the build puts the page: beside the code. */
export const PAGE_FOLDER = fileURLToPath(new URL('./page', import.meta.url));

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#3b4cca"/>' +
    '<path d="M22 9H11v14h11M11 16h8" fill="none" stroke="#fff" stroke-width="3"/></svg>',
);

export const readAsset = (folder: string, name: 'viewer.js' | 'viewer.css'): Promise<string> =>
  readFile(join(folder, name), 'utf8').catch((cause: unknown) => {
    const message = `The viewer's page is missing from ${folder}. Run "npm run build".`;
    throw new ElenchusError('setup', message, { cause });
  });

/** Allows nothing but what is named. Images are inline, so no text can cause a request. */
export const contentPolicy = (allowed: Record<string, string>): string =>
  Object.entries({
    'default-src': "'none'",
    'base-uri': "'none'",
    'form-action': "'none'",
    'img-src': 'data:',
    ...allowed,
  })
    .map((directive) => directive.join(' '))
    .join('; ');

/** The page's HTML, up to where its scripts go. */
export const pageStart = (head: string): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>Elenchus</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
</head>
<body>
<div id="root"></div>
<noscript>This page needs JavaScript.</noscript>
`;

export const PAGE_END = '\n</body>\n</html>\n';
