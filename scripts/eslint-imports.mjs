// Two ESLint rules on how the project's files import each other. Imports of types count, and so do
// late ones. They are found with TypeScript's scanner, which takes a second for the whole tree.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { root } from './run.mjs';

/** By file. An editor keeps ESLint running, so the entry of the file being linted is replaced. */
const graph = new Map();

const nameOf = (file) => path.relative(root, file).replaceAll(path.sep, '/');

function scan(file, text) {
  const imports = ts.preProcessFile(text).importedFiles.flatMap(({ fileName: target, pos }) => {
    if (!/^(@\/|\.)/.test(target)) return [];
    const base = path.posix.join(target.startsWith('@/') ? '' : path.posix.dirname(file), target);
    const found = ['.ts', '.tsx']
      .map((ending) => base.replace(/^@\//, '') + ending)
      .find((name) => existsSync(path.join(root, name)));
    return found ? [{ target: found, pos }] : [];
  });
  graph.set(file, imports);
  return imports;
}

/** A chain of imports that leads from one file to another, if there is one. */
function chainBetween(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  const imports = graph.get(from) ?? scan(from, readFileSync(path.join(root, from), 'utf8'));
  for (const { target } of imports) {
    const chain = chainBetween(target, to, seen);
    if (chain) return [from, ...chain];
  }
  return undefined;
}

/** `faultOf` says what is wrong with one import, if anything. */
const importRule = (faultOf) => ({
  meta: { schema: false },
  create: ({ filename, sourceCode, options, report }) => ({
    Program() {
      for (const { target, pos } of scan(nameOf(filename), sourceCode.text)) {
        const message = faultOf(nameOf(filename), target, options);
        if (message) report({ loc: sourceCode.getLocFromIndex(pos), message });
      }
    },
  }),
});

export const rules = {
  'no-cycle': importRule((file, target) => {
    const chain = chainBetween(target, file);
    return chain && `This import makes a cycle: ${chain.join(' → ')}.`;
  }),
  layers: importRule((file, target, layers) => {
    const [from, to] = [file, target].map((name) => name.split('/')[1]);
    const depthOf = (folder) => layers.findIndex((layer) => layer.includes(folder));
    if (!target.startsWith('server/')) return undefined;
    if (depthOf(to) < 0) return `Give server/${to} a layer in eslint.config.mjs.`;
    return (
      depthOf(to) < depthOf(from) && `server/${from} lies below server/${to}, so may not import it.`
    );
  }),
};
