/** How controllers word things. These are conventions; what one operator alone says is a profile's. */

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'));
}

// Every pattern is matched against text in lower case.

export const EVENT_ECHO = /^(?:event\(v1\.objectreference\{|event occurred$|>>> event)/;

/** What client-go and the servers inside a controller say, about no resource. */
export const MACHINERY = anyOf(
  /^(?:http2?: |waited for |throttling request|trace\[|starting (?:eventsource|controller|workers))/,
  /^(?:warning: )?reconciler returned both/,
  /watch of \S+ ended with|^(?:warning: )?watch ended with/,
);

export const LIST_OR_LEASE_FAILURE = anyOf(
  /failed to (?:list|watch) (?:\*[\w.]+|\S+, (?:kind|resource)=)|^failed to watch(?:$|:)/,
  /error (?:retrieving resource lock|initially creating leader election)|failed to update lock/,
);

/** Causes that outlast a retry, unlike an API server that is briefly away. */
export const REFUSAL =
  /forbidden|unauthorized|could not find the requested resource|no matches for kind|conversion webhook|unmarshal|decod|x509/;

export const STOPPED = anyOf(
  /leader ?election lost|lost (?:the )?leader|failed to renew lease/,
  /failed to wait for .{0,80}caches? to sync|timed out waiting for (?:the )?caches? to|unable to sync caches/,
  /if kind is a crd, it should be installed/,
);

/** Enough to make a warning an error. */
export const MENTIONS_FAILURE = anyOf(
  /\b(?:fail(?:ed|s|ure|ing)|errors?|unable to|cannot|can't|could ?not|couldn't|exception)\b/,
  /\b(?:denied|forbidden|refused|timed out|unauthorized|unreachable|rejected|invalid)\b/,
);

/** Enough to make an info line an error. */
export const ANNOUNCES_FAILURE = anyOf(
  /^(?:[\w./-]+: )?(?:failed|unable to|cannot|can't|could ?not|couldn't|error(?::| \w+ing| while| when| during| in | occurred))/,
  /^(?:\S+ ){1,4}(?:failed(?:$|[:.,]| with| after| to| temporarily| permanently| for)|error(?:$|:))/,
  /\b(?:observed a panic|reconciler error)\b/,
);

export const NO_FAILURE =
  /\b(?:no|0|zero|without) (?:errors?|fail\w+)|(?:errors?|fail\w+)[=:] ?(?:0|<nil>|nil|null|none|false|\[\])/g;

/** Failures that are part of normal working. */
export const ROUTINE = anyOf(
  /the object has been modified|operation cannot be fulfilled|optimistic lock|resource ?version (?:conflict|mismatch)/,
  /\bconflict (?:while|when|on|during|updating)|(?:update|write) conflict|reason=conflict|too old resource version/,
  /already exists|context cancell?ed|because it is being terminated|cache is not started/,
  /\bnot (?:yet|ready|available yet)\b|n't (?:yet|ready)\b|\byet(?:$|[.,;:)])|\b(?:is|are|still) (?:in progress|pending|being \w+)/,
  /(?:^|[:,;.] |still |is )waiting (?:for|on|until)|dependencies do not meet ready|requeue (?:needed|requested)/,
  /deprecat|\boptional\b|\bignor(?:ing|ed)\b|falling back|using (?:the )?defaults?|will (?:be )?creat|, creating/,
  /(?:must|might|may|could) have been deleted|(?:probably|likely|already) (?:been )?deleted|no longer exists/,
);

export const SUSPENDED = anyOf(
  /\b(?:is|are|been|was|as|currently) (?:paused|suspended|unmanaged|not managed)\b/,
  /\breconcil\w+ (?:loop )?(?:is |has been )?(?:paused|suspended|disabled)\b/,
  /\b(?:skip\w*|ignor\w+|not reconciling|won't reconcile)\b.{0,80}\b(?:paus|suspen|unmanaged)/,
  /\b(?:paused|suspended|unmanaged)\b.{0,80}\b(?:skip|ignor|not reconcil)|^(?:\S+ )?(?:paused|suspended)$/,
);

export const NOT_SUSPENDED =
  /\b(?:not|no longer) (?:paused|suspended)|\bun(?:paus|suspend)|\bresum(?:ed|ing)\b|\b(?:if|whether)\b/;

const DONE =
  '(?:reconcil\\w+|sync(?:ed|hronized)?|declared?|created|updated|applied|installed|upgraded|' +
  'provisioned|deployed|issued|renewed|completed?|finished|processed|configured|exited)';

/** "Finished reconciling" is not here: controllers print it after a failure too. */
export const SUCCESS = anyOf(
  new RegExp(
    `\\bsuccessfully ${DONE}\\b|\\b${DONE} (?:\\S+ ){0,3}successfully|^success(?:$| processing)`,
  ),
  /\b(?:reconcil\w+|sync|install|upgrade|update|apply|release|backup|restore|handler '[^']+') (?:was |is |has )?(?:succeeded|successful)/,
  /^(?:\S+ ){0,2}reconciled(?:$|[.,!])|\bfully reconciled|reconciliation finished in .{1,30}next run/,
  /\b(?:is|are|already) (?:up[ -]to[ -]date|in[ -]sync)|in[ -]sync with/,
  /^(?:\S+ ){1,3}is (?:now )?(?:ready|healthy)(?:$|[.!])|^\w+ ready$|^(?:backup|restore) completed$/,
  /is processed: \d+ succeeded; 0 failed|status (?:updated|changed|set) to "?ready\b/,
);

/** A success with one of these is one step of the work, or is not meant. */
export const PARTIAL = anyOf(
  /finali[sz]er|\b(?:not|if|whether|until|once|when|waiting|delet\w+|clean ?up|partially|request(?:ed)?)\b/,
  /^(?:checking|ensuring|verifying)/,
  /(?:^|(?:ed|the|new|up) )(?:status(?! (?:updated|changed|set) to)|conditions?|labels?|annotations?|secret|config ?map|service|deployment|stateful ?set|daemon ?set|pod|job|pvc|role\w*|rbac|client|caches?|connection)s?\b/,
);

/** Lines that name a resource without being work on it. */
export const BYSTANDER = anyOf(
  /^(?:validat(?:e|ion|ing) (?:for \w+ upon )?(?:creat|updat|delet)|default(?:$|ing)|admission|mutat)/,
  /^(?:skip|ignor|discarding|dispatching event|enqueu|adding .{0,60}to (?:the )?(?:work ?)?queue)/,
);
