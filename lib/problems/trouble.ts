// A trouble is one thing that is wrong with one resource: a leading finding, a failure that it reports,
// or a wait. This file reads the troubles out of a verdict, and says what each may follow from. It looks
// at one resource only. group.ts then joins the troubles of many resources into problems.
import { refusalIn } from '@/lib/logs/refusal';
import { displayName, keyText, kindName } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { claimWithMessage, findingKey } from '@/lib/model/verdict';
import type { Finding, Link, Right, RuleId, Severity, Verdict } from '@/lib/model/verdict';
import { wordSet } from '@/lib/model/words';

export interface Subject extends Pick<Verdict, 'reported' | 'claim' | 'links' | 'owned'> {
  source: string;
  id: string;
  key: ObjectKey;
  /** Worst first. */
  findings: Finding[];
  /** The keys of findings that are muted, and so no longer stand in for a failure. */
  muted?: ReadonlySet<string>;
  /** When its reported state began, for a status that does not say. */
  stateSince: Time;
}

/** An error from a log or an Event. Reading it takes a permission of its own. */
export interface Quote {
  text: string;
  /** Set where the error explains itself better than the plain title could. */
  title?: string;
  needs?: Right;
}

export interface Trouble {
  resource: string;
  /** Unique within the resource. */
  key: string;
  /** Null for a failure that the resource reports itself, or a wait. */
  rule: RuleId | null;
  severity: Severity;
  since: Time;
  /** A sentence about the resource, which does not name it. */
  summary: string;
  /** Troubles that follow from nothing are one problem if they have the same cause. */
  cause: string;
  /** A sentence about that cause, or else the summary. */
  title: string;
  quote?: Quote;
  /** What its evidence takes to read. */
  needs?: Right[];
  /** The cause is no resource, but a missing object, a controller or a permission. */
  isBlocked: boolean;
  /** A wait is no problem by itself. It only joins the problem of what it waits for. */
  isWait: boolean;
  /** The names under which other troubles find this one. */
  offers: string[];
  /** The names of what it may follow from, the likeliest first. */
  seeks: string[];
}

type Origin = Pick<Trouble, 'cause' | 'title'> & Partial<Pick<Trouble, 'isBlocked'>>;

/** The key of the trouble that a resource reports itself. */
export const OWN_STATUS = 'status';
const LONGEST_SENTENCE = 240;

/** A resource with one of these findings does not work, so what needs it can fail too. */
const SPREADING = wordSet(`
  controller-down missing-reference starved-pool false-success unrecorded-outcome stuck-deletion
  error-logs overdue conflicting-conditions warning-events unhealthy-dependency silent-status
  stuck-progress`);

const BLAMES_ANOTHER =
  /depend|upstream|waiting|not ?ready|unready|unhealthy|degraded|health ?check/i;
/** Helm waits for what it has installed, and often says no more than this. A hook is a step of its own. */
const GAVE_UP_WAITING = /^(?!.*\bhooks?\b).*deadline exceeded/i;
const NOT_FOUND = /not ?found|does not exist|missing/i;

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > LONGEST_SENTENCE ? `${line.slice(0, LONGEST_SENTENCE - 1)}…` : line;
}

const hasWord = (text: string, word: string): boolean =>
  text
    .toLowerCase()
    .split(/[^\w.-]+|\.(?!\w)/)
    .includes(word.toLowerCase());

const mentions = (text: string, { target }: Link): boolean =>
  hasWord(text, target.name) || text.toLowerCase().includes(target.kind.toLowerCase());

/** The same as the key of the cause that the rule `unhealthy-dependency` gives. */
const unhealthy = (key: ObjectKey): string => `unhealthy ${keyText(key)}`;
const childOf = (owner: ObjectKey): string => `child of ${keyText(owner)}`;
const blockedBy = (cause: string): string => `blocked by ${cause}`;
const ownersOf = ({ links }: Subject): Link[] => links.filter((link) => link.relation === 'owner');

/** What others that are in trouble because of this resource look for. */
function namesOf(subject: Subject): string[] {
  const owned = subject.owned?.filter(({ reported }) => reported !== 'ready') ?? [];
  return [
    ...[subject, ...owned].map(({ key }) => unhealthy(key)),
    ...ownersOf(subject).map(({ target }) => childOf(target)),
  ];
}

/**
 * The resources that an error or a wait may be about. A resource can have a broken dependency and fail
 * for a reason of its own, so a reference counts only if the words point that way, or there are none.
 */
function suspectsOf(subject: Subject, words: string): string[] {
  const owners = new Set(ownersOf(subject).map(({ resourceId }) => resourceId));
  const links = subject.links.filter(({ resourceId }) => resourceId && !owners.has(resourceId));
  const named = links.filter(({ target }) => hasWord(words, target.name));
  const isVague = words === '' || BLAMES_ANOTHER.test(words);
  const likely = links.filter((link) => !link.optional && (isVague || mentions(words, link)));
  const applied = GAVE_UP_WAITING.test(words)
    ? links.filter(({ relation }) => relation === 'output')
    : [];
  const targets = [...named, ...likely, ...applied].map(({ target }) => unhealthy(target));
  return [...new Set(targets), childOf(subject.key)];
}

/** The same cause as the rule `missing-reference` gives, for a resource that admits to its trouble. */
function missingInput({ links }: Subject, words: string): Origin | undefined {
  const link = links.find(
    (one) =>
      one.relation === 'input' &&
      !one.optional &&
      (one.presence === 'missing' || one.missingKeys) &&
      (words === '' || NOT_FOUND.test(words) || mentions(words, one)),
  );
  if (!link) return undefined;
  const { target, missingKeys = [] } = link;
  const lack = missingKeys.length > 0 ? `has no key ${missingKeys.join(' or ')}` : 'does not exist';
  const cause = `cause missing ${keyText(target)} ${missingKeys.join()}`;
  return { cause, title: `${displayName(target)} ${lack}`, isBlocked: true };
}

/** Whatever one account is refused has one cause, for resources of any kind. */
function refusedPermission(words: string): Origin | undefined {
  const refusal = refusalIn(words);
  if (!refusal) return undefined;
  const { user, verb, resource, subresource } = refusal;
  const who = user.replace(/^system:serviceaccount:(.+):/, '$1/');
  const title = `${who} is forbidden to ${verb} ${resource}${subresource ? `/${subresource}` : ''}`;
  return { cause: `refused ${user}`, title, isBlocked: true };
}

/** Equal messages are one cause, unless they speak of something in each resource's own namespace. */
function sameFailure({ id, key, claim, links }: Subject): string {
  const { reason, message } = claim;
  if (!message) return `failure ${id}`;
  const isLocal =
    NOT_FOUND.test(message) ||
    links.some(({ target }) => target.namespace !== '' && hasWord(message, target.name));
  return `failure ${JSON.stringify([kindName(key), reason, message])}${isLocal ? key.namespace : ''}`;
}

const wordsOf = ({ claim }: Subject): string =>
  claim.message ? `${claim.reason ?? ''} ${claim.message}` : '';

type Draft = Omit<Trouble, 'resource' | 'isBlocked' | 'isWait'> & Partial<Trouble>;

function statusTrouble(subject: Subject): Draft {
  const { claim, reported, stateSince } = subject;
  const isWait = reported === 'progressing';
  const summary = oneLine(`Reports ${claimWithMessage(claim)}`);
  const words = wordsOf(subject);
  const blocker = refusedPermission(words) ?? missingInput(subject, words);
  const seeks = blocker ? [isWait ? blockedBy(blocker.cause) : blocker.cause] : [];
  return {
    key: OWN_STATUS,
    rule: null,
    severity: isWait ? 'info' : 'warning',
    since: claim.since ?? stateSince,
    summary,
    ...(blocker ?? { cause: sameFailure(subject), title: summary }),
    isWait,
    offers: namesOf(subject),
    seeks: blocker ? seeks : suspectsOf(subject, words),
  };
}

/** Members of one owner that are stuck together are taken to be stuck on one thing. */
function stuckSiblings(subject: Subject): Origin | undefined {
  const [owner] = ownersOf(subject);
  const { key, claim } = subject;
  return (
    owner && {
      cause: `stuck ${keyText(owner.target)} ${kindName(key)} ${claim.reason ?? ''}`,
      title: `What ${displayName(owner.target)} owns is stuck`,
    }
  );
}

function findingTrouble(subject: Subject, finding: Finding): Draft {
  const { rule, severity, since, summary, evidence, cause } = finding;
  const spreads = severity !== 'info' && SPREADING.has(rule);
  const trouble: Draft = {
    key: findingKey(finding),
    rule,
    severity,
    since,
    summary,
    cause: cause ? `cause ${cause.key}` : `finding ${subject.id} ${findingKey(finding)}`,
    title: cause?.title ?? summary,
    needs: evidence.flatMap(({ needs }) => needs ?? []),
    offers: spreads ? namesOf(subject) : [],
    seeks: [],
  };
  const errors = evidence.filter(({ source }) => source === 'log' || source === 'event');
  const refused = errors.find(({ text }) => refusalIn(text));
  const refusal = refusedPermission(refused?.text ?? '');

  switch (rule) {
    case 'missing-reference':
      return { ...trouble, isBlocked: true };
    case 'controller-down': {
      const offers = [...trouble.offers, ...(refusal ? [refusal.cause] : [])];
      // The title of a refusal already says what was refused. That of a crash does not say why.
      const [error] = refusal ? [] : errors;
      const quote = error && { text: oneLine(error.text), needs: error.needs };
      return { ...trouble, isBlocked: true, offers, quote };
    }
    case 'unhealthy-dependency':
      return { ...trouble, seeks: cause ? [cause.key] : [] };
    case 'starved-pool':
    case 'stuck-deletion':
      return { ...trouble, seeks: [childOf(subject.key)] };
    case 'stuck-progress': {
      const { cause: blocker, title, isBlocked, seeks } = statusTrouble(subject);
      const origin = isBlocked ? { cause: blocker, title, isBlocked } : stuckSiblings(subject);
      return { ...trouble, ...origin, seeks: isBlocked ? [] : seeks };
    }
    case 'error-logs':
    case 'warning-events': {
      const error = refused ?? errors[0];
      if (!error) return trouble;
      const text = oneLine(error.text);
      const quote = { text, title: refusal?.title, needs: error.needs };
      if (refusal)
        return { ...trouble, quote, cause: refusal.cause, isBlocked: true, seeks: [refusal.cause] };
      const blamed = subject.links.filter(
        ({ relation, resourceId, target }) =>
          relation === 'input' && resourceId && hasWord(text, target.name),
      );
      return { ...trouble, quote, seeks: blamed.map(({ target }) => unhealthy(target)) };
    }
    default:
      return trouble;
  }
}

/** The cause that a resource shares with its rival in another cluster, if it has one. */
function contestOf({ source, findings }: Subject): string | undefined {
  const finding = findings.find(({ rule }) => rule === 'competing-controllers');
  const rival = finding?.evidence.find(({ needs }) => needs?.source)?.needs?.source;
  return rival && finding.cause && `${[source, rival].sort().join(' ')} ${finding.cause.key}`;
}

export function troublesOf(subject: Subject): Trouble[] {
  const { source, id, findings, reported } = subject;
  const leading = findings.filter(({ causedBy }) => !causedBy);
  const drafts = leading.map((finding) => findingTrouble(subject, finding));
  const isContradicted = leading.some(
    (finding) => finding.severity !== 'info' && !subject.muted?.has(findingKey(finding)),
  );
  if ((reported === 'failed' || reported === 'progressing') && !isContradicted)
    drafts.push(statusTrouble(subject));

  const contest = contestOf(subject);
  const inSource = (name: string): string => `${source} ${name}`;
  return drafts.map(({ isBlocked = false, isWait = false, ...draft }) => {
    // An undone suspension is how two clusters come to reconcile one thing.
    const isContest = draft.rule === 'competing-controllers' || draft.rule === 'suspend-ignored';
    const shared = isBlocked && !isWait ? [blockedBy(draft.cause)] : [];
    return {
      ...draft,
      resource: id,
      cause: (isContest && contest) || inSource(draft.cause),
      isBlocked,
      isWait,
      offers: [...draft.offers, ...shared].map(inSource),
      seeks: draft.seeks.map(inSource),
    };
  });
}
