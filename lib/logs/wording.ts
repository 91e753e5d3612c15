/**
 * How controllers word things, matched against text in lower case. These are conventions: what only
 * one operator says belongs in its profile.
 */

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'));
}

type Pattern = Pick<RegExp, 'test' | 'exec'>;

/** For slow patterns that every line meets. Text without the cue is not tried, so each must hold it. */
function cuedBy(cue: RegExp, ...patterns: RegExp[]): Pattern {
  const pattern = anyOf(...patterns);
  return {
    test: (text) => cue.test(text) && pattern.test(text),
    exec: (text) => (cue.test(text) ? pattern.exec(text) : null),
  };
}

export const EVENT_ECHO = /^(?:event\(v1\.objectreference\{|event occurred$|>>> event)/;

/** What client-go and the servers inside a controller say, about no resource. */
export const MACHINERY = anyOf(
  /^(?:http2?: |waited for \d|throttling request|trace\[|starting (?:eventsource|controller|workers))/,
  /^(?:warning: )?(?:reconciler returned both|watch ended with)|watch of \S+ ended with/,
);

export const LIST_OR_LEASE_FAILURE = anyOf(
  /failed to (?:list|watch) (?:\*[\w.]+|\S+, (?:kind|resource)=)|^failed to watch(?:$|:)/,
  /error (?:retrieving resource lock|initially creating leader election)|failed to update lock/,
  /failed to (?:acquire lease|release lock)/,
);

/** Causes that no waiting mends. */
export const REFUSAL = anyOf(
  /forbidden|unauthorized|denied|x509|is invalid|conversion webhook|unmarshal/,
  /could not find the requested resource|no matches for kind/,
);

export const STOPPED = anyOf(
  /leader ?election lost|lost (?:the )?leader|stopped leading|failed to renew lease/,
  /failed to wait for .{0,80}caches? to sync|timed out waiting for (?:the )?caches? to/,
  /unable to sync caches|if kind is a crd, it should be installed/,
);

/** Enough to make a warning an error. */
export const MENTIONS_FAILURE = anyOf(
  /\b(?:fail(?:ed|s|ure|ing)|errors?|unable to|cannot|can't|could ?not|couldn't)\b|exception\b/,
  /\b(?:denied|forbidden|refused|timed out|unauthorized|unreachable|rejected|invalid)\b/,
  /\b(?:secret|configmap)s? "[^"]+" not found$/,
);

/** Enough to make an info line an error. */
export const ANNOUNCES_FAILURE = cuedBy(
  /failed|error|unable|cannot|can't|could|panic|^problem|^dropping/,
  /^(?:[\w./-]+: )?(?:failed|unable to|cannot|can't|could ?not|couldn't)\b/,
  /^(?:[\w./-]+: )?(?:there was |got |encountered )?(?:an )?error(?::| \w+ing| while| when| during| in | occurred)/,
  /^problem \w+ing\b|^dropping .{1,120} out of the queue/,
  /^(?!check|count|list|ignor|retry|clean|delet|remov)(?:\S+ ){1,4}(?:failed|error)(?:$|[:.,])/,
  /^(?:\S+ ){1,4}failed (?:with|after|to|for|due|because|temporarily|permanently)\b/,
  /\b(?:observed a panic|reconciler error)\b/,
);

/** Tallies, and talk of things that failed earlier. */
export const NO_FAILURE = new RegExp(
  anyOf(
    /\b(?:no|0|zero|without) (?:errors?|fail\w+)/,
    /(?:errors?|fail\w+)[=:] ?(?:0\b|<nil>|nil|null|none|false|\[\])/,
    /^failed (?:jobs|pods|runs|backups|tasks|attempts)\b|^number of .*/,
  ),
  'g',
);

/** Races, and hiccups of the control plane, which say nothing about the resource. */
export const RACE = anyOf(
  /the object has been modified|operation cannot be fulfilled|optimistic lock|too old resource version/,
  /\bconflict (?:while|when|on|during|updating)|(?:update|write|version) conflict|reason=conflict/,
  /already exists|context cancell?ed|because it is being terminated|cache is not started/,
  /(?:must|might|may|could) have been deleted|(?:probably|likely|already) (?:been )?deleted/,
  /in work ?queue no longer exists|etcdserver: (?:request timed out|leader changed)/,
  /timeout: request did not complete within|uid in precondition|stale cache/,
  /https:\/\/[\d.]+:6?443\/apis?\/[^ ]+ (?:dial tcp|http2: |unexpected eof|read tcp)/,
);

export const WAIT = anyOf(
  /\bnot (?:yet|ready)\b|n't (?:yet|ready)\b|\byet(?:$|[.,;:)])/,
  /\b(?:is|are|still) (?:in progress|pending|being (?:creat|provision|delet|updat))/,
  /(?:^|[:,;.] |still |is )waiting (?:for|on|until)|dependencies do not meet ready/,
  /\b(?:is|are) still (?:initiali[sz]|start|creat|provision|updat|upgrad|scal|restart)ing\b/,
  /\b(?:operation|update|upgrade|rollout|restart) in progress$/,
  /requeue(?: needed| requested| in:|-after error)/,
);

/** Below the error level, these mark a failure that the controller takes in its stride. */
export const TOLERATED = anyOf(
  /deprecat|\boptional\b|\bignor(?:ing|ed)\b|falling back|using (?:the )?defaults?|\bassuming\b/,
  /will (?:be )?creat|[,.;] creating|\bcontinuing\b|non-?fatal|best[ -]effort/,
  /\balready (?:at|on|up to date)\b|\b(?:below|above|beyond) (?:the )?(?:min|max)/,
);

/** As a mere remark, with no error after it. As a warning, it tells of work that is left undone. */
export const PASSED_OVER = /[,;.] skipping[^:]*$/;

export const SUSPENDED = cuedBy(
  /paus|suspen|manage|disabled|annotation/,
  /\b(?:is|are|been|was|as|currently) (?:paused|suspended|unmanaged)\b/,
  /\breconcil\w+ (?:loop )?(?:is |has been )?(?:paused|suspended|disabled)\b/,
  /\b(?:skip\w*|ignor\w+|not reconciling|won't reconcile)\b.{0,80}\b(?:paus|suspen|unmanaged)/,
  /\b(?:pause|suspend|unmanaged)\w*\b.{0,80}\b(?:skip|ignor|not reconcil|not be reconcil)/,
  /^(?:\S+ )?(?:paused|suspended)$|not managed by this controller\. skipping/,
  /\b(?:disable|skip)[ -]reconcil\w+ (?:loop )?annotation (?:is )?(?:set|present|found)/,
);

export const NOT_SUSPENDED = anyOf(
  /\b(?:not|no longer) (?:paused|suspended)|\bun(?:paus|suspend)|\bresum(?:ed|ing)\b/,
  /\b(?:if|whether)\b|\b(?:job|deployment|pod) (?:\S+ )?is |(?:paused?|suspend(?:ed)?)[=:] ?false/,
);

/** "Finished reconciling" is not here: controllers print it after a failure too. */
export const SUCCESS = cuedBy(
  /succe|complete|reconciled|next |date|sync|changes|marking|ready|healthy|without/,
  /successfully (?:finished|completed) reconcil|^success(?:$| processing)|exited successfully/,
  /\b(?:reconcil\w+|sync|install|upgrade|update|apply|release|backup|restore|handler '[^']+') (?:was |is |has )?(?:succeeded|successful)/,
  /\b(?:reconcil\w+|sync|backup|restore) (?:\S+ )?(?:completed?|finished|ended) (?:successfully|without errors?$)/,
  /^reconcil\w+ success$|^all (?:components|resources) are (?:ready|healthy)$/,
  /\bfully reconciled|\b(?:finished in|found,) .{0,30}next (?:run|scan) in/,
  /(?:external resource|artifact|release) (?:is )?(?:up[ -]to[ -]date|in[ -]sync)/,
  /^(?:all )?resources are (?:up[ -]to[ -]date|in[ -]sync)/,
  /no changes since last reconcil|marking (?:\S+ )?as (?:available|ready)/,
  /^(?:backup|restore|install(?:ation)?|upgrade|provisioning|import|migration) (?:is |has )?(?:completed?|succeeded|successful)[.!]?$/,
  /is processed: \d+ succeeded; 0 failed|status (?:updated|changed|set) to "?ready\b/,
);

/** Verbs for looking, asking and beginning, which are never the whole job. */
const PREPARATION =
  '(?:(?:fetch|retriev|load|list|obtain|receiv|pars|decod|render|resolv|check|validat|verifi|' +
  'connect|authenticat|logg|acquir|lock|start|initiat|initiali[sz]|submitt|request|queu|enqueu|' +
  'trigger|schedul|assign|add|pull|download|clon|generat|prepar|record|notifi|detect|discover|' +
  'evaluat|test|ping|remov|stopp|paus|suspend|cancell?|releas|watch|cach|calculat|comput)ed)';
const DONE = `(?!${PREPARATION})(?:[a-z-]{2,20}ed|declare|built|written|bound|set up)`;

export const PREPARED = new RegExp(`\\b${PREPARATION}\\b`);
const OBJECT = '((?:\\S+ ){0,3}?)';

/** A success of something, which is captured. It counts if that is the resource and not a part. */
export const SUCCESS_OF = cuedBy(
  /successfully|reconciled|sync|ready|healthy|to[ -]date/,
  new RegExp(`\\b${DONE} ${OBJECT}successfully`),
  new RegExp(
    `^${OBJECT}(?:(?:was |has been )?successfully ${DONE}|reconciled|(?:has been )?synced)(?:$|[.,!])`,
  ),
  new RegExp(
    `(?:\\bsuccessfully ${DONE}|^reconciled) (.{1,80}?)(?:$| (?:for|in|to|with|on) |[,:[])`,
  ),
  /^((?:\S+ ){1,3}?)(?:(?:is |is now |is already |already )(?:ready(?: to use)?|healthy|up[ -]to[ -]date|in[ -]sync))(?:$|[.,!])/,
  /^(\w+ )ready$/,
);

/** What operators make and write on the way. */
export const PART =
  /\b(?:v1\.)?(?:status|conditions?|labels?|annotations?|secret|config ?map|service ?(?:account)?|deployment|stateful ?set|daemon ?set|pod|job|pvc|(?:cluster)?role ?(?:binding)?|rbac|client|cache|connection|lease|event|webhook|\w+ref)s?\b/;

/** With one of these, a success is not meant, or is not of being ready. */
export const QUALIFIED =
  /finali[sz]er|delet|^(?:checking|ensuring|verifying)|\b(?:not|if|whether|until|once|when|waiting|clean ?up|partially|requested)\b/;

/** What a policy engine says of the objects that it judges. */
export const VERDICT_ON_OTHERS = /violat|non-?complian|admission|^validation failed|denied request/;

/** Lines that name a resource without being work on it. */
export const BYSTANDER = anyOf(
  /^(?:validat(?:e|ion|ing) (?:for \w+ upon )?(?:creat|updat|delet|webhook)|default(?:$|ing)|admission|mutat)/,
  /^(?:skip|ignor|discarding|dispatching event|(?:en)?queu|adding .{0,60}to (?:the )?(?:work ?)?queue)/,
);
