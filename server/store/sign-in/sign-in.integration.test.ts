import { expect, test } from 'vitest';
import { onBothDatabases, openForTest } from '../testing/on-both-databases';

const ANA = { user: 'ana', groups: [] };

onBothDatabases((t) => {
  test('a session lasts until it expires or is ended', async () => {
    const { sessions } = t.store.signIn;
    const current = await sessions.begin(ANA, Date.now() + 600_000);
    const expired = await sessions.begin(ANA, Date.now() - 1);
    expect([await sessions.find(current), await sessions.find(expired)]).toEqual([ANA, undefined]);
    await sessions.end(current);
    expect(await sessions.find(current)).toBeUndefined();
  });

  test('processes that ask at once get the same signing key', async () => {
    const stores = [t.store, await openForTest(t.location)];
    const [first, second] = await Promise.all(
      stores.map(({ signIn }) => signIn.links.signingKey()),
    );
    expect([first.length, first]).toEqual([32, second]);
  });

  test('a collector that leaves does not take its successor with it', async () => {
    const { reviews } = t.store.signIn;
    const firstLeaves = await reviews.attend('prod', 'first', () => {});
    const secondLeaves = await reviews.attend('prod', 'second', () => {});
    await firstLeaves();
    expect(await reviews.publicKeyOf('prod')).toBe('second');
    await secondLeaves();
    expect(await reviews.publicKeyOf('prod')).toBeUndefined();
  });

  test('a question that nobody answers is withdrawn', async () => {
    const { reviews } = t.store.signIn;
    expect(await reviews.ask('prod', 'anyone?', AbortSignal.timeout(50))).toBeUndefined();
    expect(await reviews.open('prod')).toEqual([]);
  });
});
