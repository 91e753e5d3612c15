import { latest } from '@/lib/model/extremes';
import { HOUR, MINUTE, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { FilePieces } from './captured-cluster';
import { TAKEN_ANNOTATION, isTimestampFile } from './layout';
import type { Piece } from './piece';

const ZONE_STEP = 15 * MINUTE;
const WIDEST_ZONE = 14 * HOUR;

function takenIn(piece: Piece, path: string): Time | undefined {
  if (piece.type === 'taken') return isTimestampFile(path) ? piece.at : undefined;
  return piece.type === 'object'
    ? parseTime(piece.object.metadata.annotations?.[TAKEN_ANNOTATION])
    : undefined;
}

/** When the capture was finished, if it says so. */
export function statedTime(files: FilePieces[]): Time | undefined {
  return latest(
    files.map(({ path, pieces }) => latest(pieces.map((piece) => takenIn(piece, path)))),
  );
}

/**
 * Places a time that has no zone. A cluster is seldom silent for long, so the zone is taken to be
 * the one that puts it closest after the newest evidence. Too early is safer than too late, which
 * would make every lease look expired.
 */
export function placeLocalTime(local: Time, newest: Time | undefined): Time {
  if (newest === undefined) return local;
  const offset = Math.round((local - newest) / ZONE_STEP) * ZONE_STEP;
  return Math.max(newest, local - Math.min(offset, WIDEST_ZONE));
}
