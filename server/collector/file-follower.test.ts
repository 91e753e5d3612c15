import { appendFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { FileFollower } from './file-follower';

let file, follower;

beforeEach(() => {
  file = path.join(mkdtempSync(path.join(tmpdir(), 'crosscheck-log-')), 'operator.log');
  follower = new FileFollower(file);
});

afterEach(async () => {
  await follower.close();
  rmSync(path.dirname(file), { recursive: true });
});

async function newLines() {
  const all = [];
  for (let lines = await follower.read(); lines; lines = await follower.read()) all.push(...lines);
  return all;
}

it('waits for the end of a line, even inside a character', async () => {
  const bytes = Buffer.from('one\r\ntwø\n');
  writeFileSync(file, bytes.subarray(0, -2));
  expect(await newLines()).toEqual(['one']);
  appendFileSync(file, bytes.subarray(-2));
  expect(await newLines()).toEqual(['twø']);
});

it.each(['b', 'bbbb', 'bbbbbbbbbbbb'])('starts over when truncated to %j', async (line) => {
  writeFileSync(file, 'aaaa\n');
  await newLines();
  writeFileSync(file, `${line}\n`);
  expect(await newLines()).toEqual([line]);
});

it('finishes a rotated file before it reads the new one', async () => {
  writeFileSync(file, 'one\n');
  await newLines();
  appendFileSync(file, 'two');
  renameSync(file, `${file}.1`);
  writeFileSync(file, 'three\n');
  expect(await newLines()).toEqual(['two', 'three']);
});

it('says that the file is missing, and reads it once it is there', async () => {
  await expect(follower.read()).rejects.toThrow(/ENOENT/);
  writeFileSync(file, 'one\n');
  expect(await newLines()).toEqual(['one']);
});

it('cuts a huge line short, and counts it', async () => {
  writeFileSync(file, `${'x'.repeat(10_000_000)}\nnext\n`);
  expect((await newLines()).map((line) => line.length)).toEqual([65_536, 4]);
  expect(follower.dropped).toBe(1);
});

it('keeps the errors and successes at the start of a long file, and counts what it leaves out', async () => {
  writeFileSync(
    file,
    `level=error early\nSuccessfully reconciled\n${`${'x'.repeat(999)}\n`.repeat(20_000)}`,
  );
  const lines = await newLines();
  expect(lines.slice(0, 2)).toEqual(['level=error early', 'Successfully reconciled']);
  expect(follower.dropped).toBeGreaterThan(0);
  expect(lines.length + follower.dropped).toBe(20_002);
});
