import type { Session } from '@/lib/api/overview';
import type { Right } from '@/lib/model/verdict';
import type { AuthConfig } from '@/server/config/auth-config';
import type { Scope } from '@/server/store/scope';
import type { GuardedSource } from '@/server/store/sign-in/inventory';
import type { SignInStore } from '@/server/store/sign-in/sign-in-store';
import type { Identity } from './identity/identity';
import { askCollector } from './reviews/protocol';
import type { Answer } from './reviews/protocol';
import { PermissionCache } from './permission-cache';

export interface Access extends Pick<Session, 'admin' | 'unverified'> {
  scope: Scope;
}

const WHOLE: Right = { group: '*', kind: '*', namespace: '*' };

/** Turns who somebody is into what they may see. */
export class Scopes {
  private readonly cache: PermissionCache;

  constructor(
    private readonly store: SignInStore,
    private readonly config: AuthConfig,
    private readonly reportError: (error: unknown) => void,
  ) {
    this.cache = new PermissionCache(config.recheckAfter);
  }

  async accessOf(identity: Identity): Promise<Access> {
    const sources = (await this.store.sources()).filter(
      ({ key, type }) => type !== 'cluster' || (identity.source ?? key) === key,
    );
    const answers = await Promise.all(
      sources.map(async (source) => ({
        ...source,
        ...(await this.permissionsIn(source, identity)),
      })),
    );
    const grants = answers.flatMap((answer) =>
      'result' in answer
        ? answer.result.map((permission) => ({ ...permission, source: answer.key }))
        : [],
    );
    const unverified = answers.flatMap((answer) =>
      'why' in answer ? { cluster: answer.cluster, why: answer.why } : [],
    );
    const admin = this.isAdmin(identity);
    const leftOut = unverified.map(({ cluster }) => cluster);
    const scope: Scope = { everything: false, user: identity.name, grants, admin, leftOut };
    return { scope, admin, unverified };
  }

  /** A cluster's owner can issue a token for any name, so a token never makes an admin. */
  private isAdmin({ via, subject }: Identity): boolean {
    const { users, groups } = this.config.admins;
    if (via === 'token') return false;
    return users.includes(subject.user) || subject.groups.some((group) => groups.includes(group));
  }

  private async permissionsIn(
    source: GuardedSource,
    { subject }: Identity,
  ): Promise<Answer<Right[]>> {
    if (source.type !== 'cluster') return { result: [WHOLE] };
    // What was worked out while the cluster was still being read may lack most of its kinds.
    const key = JSON.stringify([source.key, source.ready, subject]);
    return this.cache.get(key, async () => {
      try {
        return await askCollector(this.store.reviews, source.key, { type: 'rights', subject });
      } catch (error) {
        this.reportError(error);
        return { why: 'the question could not be passed to its collector' };
      }
    });
  }
}
