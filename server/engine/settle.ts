import type { Batch, RivalClaim } from './batch';
import type { Engine } from './engine';

function drain(engine: Engine): Batch[] {
  const batches = [engine.flush()];
  while (engine.hasWork) batches.push(engine.flush());
  return batches;
}

/** Judges all that several engines have, joining their claims as the store otherwise does. */
export function settle(engines: Engine[]): Batch[][] {
  const batches = engines.map(drain);
  if (engines.length < 2) return batches;

  const claims = engines.flatMap((engine): RivalClaim[] => {
    const { key: source, cluster } = engine.identity;
    return engine.claims().map((claim) => ({ ...claim, source, cluster }));
  });
  return engines.map((engine, index) => {
    engine.setRivals(claims.filter(({ source }) => source !== engine.identity.key));
    return [...(batches[index] ?? []), ...(engine.hasWork ? drain(engine) : [])];
  });
}
