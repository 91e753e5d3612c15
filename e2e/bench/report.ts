import os from 'node:os';
import { messageOf } from '@/server/common/user-error';
import type { Run } from './measure';

/** One row of the table. */
export interface Figure {
  work: string;
  value: number;
  unit?: string;
  atMost?: number;
}

export const TABLE_HEAD = '| part | work | measured | target | |\n| --- | --- | --: | --: | --- |';

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

export function formatNumber(value: number): string {
  const digits =
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en', digits);
}

function quantity(value: number, unit = ''): string {
  return unit === '×' ? `${formatNumber(value)}×` : `${formatNumber(value)} ${unit}`.trim();
}

function targetOf({ atMost, unit }: Figure): string {
  return atMost === undefined ? '' : `≤ ${quantity(atMost, unit)}`;
}

export function isMissed({ value, atMost = Infinity }: Figure): boolean {
  return Number.isNaN(value) || value > atMost;
}

/** Targets are set for the full load, so a scaled run gets no verdict. */
export function figureRow(part: string, figure: Figure, isFullScale: boolean): string {
  const target = targetOf(figure);
  const verdict = isMissed(figure) ? '**missed**' : 'met';
  const measured = quantity(figure.value, figure.unit);
  return row([part, figure.work, measured, target, target && isFullScale ? verdict : '']);
}

export function failureRow(part: string, error: unknown): string {
  const why = messageOf(error).replace(/[\s|]+/g, ' ');
  return row([part, why.slice(0, 200), '', '', '**failed**']);
}

export function describeMachine(): string {
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  const load = `load ${os.loadavg()[0]?.toFixed(1)} at the start`;
  return `${cores}, ${memory}, ${os.type()}, Node ${process.versions.node}, ${load}.`;
}

export function runFigures(name: string, run: Run, mostMebibytes?: number): Figure[] {
  return [
    { work: name, value: run.seconds, unit: 's' },
    { work: 'its peak memory', value: run.mebibytes, unit: 'MiB', atMost: mostMebibytes },
  ];
}
