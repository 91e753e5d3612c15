const UNITS = ['KiB', 'MiB', 'GiB', 'TiB'];
const AMOUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

/** "900 bytes", "1.5 MiB". */
export function formatBytes(bytes: number): string {
  const power = UNITS.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)) + 1;
  return `${AMOUNT.format(bytes / 1024 ** power)} ${UNITS[power - 1] ?? 'bytes'}`;
}
