import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '@/server/common/package-root';
import { ROUTES } from './routes';

const app = path.join(packageRoot, 'app');
const paths = [...new Set(ROUTES.map((route) => route.path))];
const fileOf = (route) => `${route.slice(1).replace(/\{(\w+)\}/g, '[$1]')}/route.ts`;

it('has a route for each file under app/api/v1, so that none goes round the scope', () => {
  const files = readdirSync(app, { recursive: true });
  const isApi = (file) => /^api\/v1\/.*route\.tsx?$/.test(file);
  expect(files.filter(isApi).sort()).toEqual(paths.map(fileOf).filter(isApi).sort());
});

it.each(paths)('serves and documents %s', (route) => {
  expect(readFileSync(path.join(app, fileOf(route)), 'utf8')).toContain(`'${route}'`);
  expect(readFileSync(path.join(packageRoot, 'docs/api.md'), 'utf8')).toContain(`${route}\``);
});
