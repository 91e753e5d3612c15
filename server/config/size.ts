const UNIT_POWERS = ['', 'k', 'm', 'g', 't'];
const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i?))?b?$/i;

/** Bytes, from `500MB`, `1GiB` or Kubernetes' `1Gi`. */
export function parseSize(text: string): number | undefined {
  const match = SIZE.exec(text);
  if (!match) return undefined;
  const [, amount, unit = '', binary] = match;
  const base = binary ? 1024 : 1000;
  return Math.round(Number(amount) * base ** UNIT_POWERS.indexOf(unit.toLowerCase()));
}
