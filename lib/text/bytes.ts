const UNIT_POWERS = ['', 'k', 'm', 'g', 't'];
const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i?))?b?$/i;

/** Bytes, from `500MB`, `1GiB` or Kubernetes' `1Gi`. */
export function parseBytes(text: string): number | undefined {
  const match = SIZE.exec(text);
  if (!match) return undefined;
  const [, amount, unit = '', binary] = match;
  const base = binary ? 1024 : 1000;
  return Math.round(Number(amount) * base ** UNIT_POWERS.indexOf(unit.toLowerCase()));
}

const UNITS = ['KiB', 'MiB', 'GiB', 'TiB'];
const AMOUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

/** "900 bytes", "1.5 MiB". */
export function formatBytes(bytes: number): string {
  const power = UNITS.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)) + 1;
  return `${AMOUNT.format(bytes / 1024 ** power)} ${UNITS[power - 1] ?? 'bytes'}`;
}
