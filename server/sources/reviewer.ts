/** Somebody, as Kubernetes knows them. */
export interface Subject {
  user: string;
  groups: string[];
  uid?: string;
  /** May narrow what the user's roles allow, as a scoped token does. */
  extra?: Record<string, string[]>;
}

export interface Action {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  /** Empty for the whole cluster. */
  namespace: string;
}

/** Asks a cluster about other people. Each method throws if it gets no answer. */
export interface Reviewer {
  allows(subject: Subject, action: Action, signal: AbortSignal): Promise<boolean>;
  /** Undefined for a token that the cluster does not accept. */
  identify(token: string, audiences: string[], signal: AbortSignal): Promise<Subject | undefined>;
}
