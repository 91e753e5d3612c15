import type Sqlite from 'better-sqlite3';

const POLL_INTERVAL = 20;
/** A listener whose read failed gets another chance, even if nothing more is written. */
const MOST_QUIET_POLLS = 50;

/** Calls back after a write by this or any other connection. Returns how to stop. */
export function pollForChanges(file: Sqlite.Database, wake: () => void): () => void {
  const byOthers = file.prepare('pragma data_version').pluck();
  const byUs = file.prepare('select total_changes()').pluck();
  const readStamp = (): string | undefined => {
    try {
      return `${String(byOthers.get())} ${String(byUs.get())}`;
    } catch {
      // The listener's own read meets the same fault, and deals with it.
      return undefined;
    }
  };

  let lastStamp: string | undefined;
  let quietPolls = 0;
  const poll = (): void => {
    const stamp = readStamp();
    if (stamp === lastStamp && ++quietPolls < MOST_QUIET_POLLS) return;
    lastStamp = stamp;
    quietPolls = 0;
    wake();
  };
  const timer = setInterval(poll, POLL_INTERVAL).unref();
  return () => clearInterval(timer);
}
