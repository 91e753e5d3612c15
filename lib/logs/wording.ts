/**
 * The words that controllers commonly use, matched against text in lower case. Whatever is read with
 * these patterns is a guess. What only one operator says belongs in its profile.
 */

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'));
}

/** Enough to take a warning for a failure. */
export const MENTIONS_FAILURE = anyOf(
  /\b(?:fail(?:ed|s|ure|ing)|(?<!\b(?:no|0|without) )errors?|unable to|cannot|can't|could ?n[o']t)\b/,
  /\b(?:denied|forbidden|refused|timed out|unauthorized|unreachable|rejected|invalid)\b|" not found$/,
);

/** An info line has to open with the failure. */
export const OPENS_WITH_FAILURE = anyOf(
  /^(?:\S+: )?(?:failed to|unable to|cannot|can't|could ?n[o']t)\b/,
  /^(?:\S+ ){0,3}?error(?::| \w+ing| while| when| during| occurred)/,
  /^(?!check)(?:\S+ ){1,4}failed(?:$|[.,]|: (?!\d+$)| (?:with|after|to|for|because)\b)/,
);

/** An HTTP client that is "giving up after 5 attempt(s)" speaks of one request only. */
export const GIVES_UP = anyOf(
  /\b(?:giving|gave) up(?! after \d+ attempt\(s\))|\b(?:will not|won't) (?:be )?retr|\bnot retrying/,
  /failed permanently|exhausted retries|retries exhausted/,
);

/**
 * These make a failure final, but are none by themselves: "not requeuing" is also said after a success.
 * They count only before the cause, where "max retries exceeded" would be about one request.
 */
export const STOPS_TRYING = anyOf(
  /^[^:]*(?:\bnot|n't) (?:be )?re-?(?:en)?queu/,
  /^[^:]*\b(?:(?:max\w*|too many) (?:number of )?(?:retries|requeues)|retry limit)\b(?! exceeded with url)/,
);

/** Causes that no waiting mends. */
export const IS_REFUSED = /forbidden|unauthorized|denied|x509|is invalid/;

export const WAITS = anyOf(
  /(?:\bnot|n't) (?:yet|ready)\b|\byet(?:$|[.,;:)])|(?:^|[:,;.] |still |is )waiting (?:for|on|until)/,
  /\b(?:is|are) (?:pending|being \w+ed|still \w+ing)\b|\bin progress\b|\brequeue (?:in|after|needed)/,
  /already exists$/,
);

/** Below the error level, these mark a failure that the controller expected and went past. */
export const TOLERATES = anyOf(
  /deprecat|\b(?:optional|ignor(?:ing|ed)|assuming|continuing|no need to|nothing to do)\b/,
  /falling back|using (?:the )?default|will (?:be )?creat|[,.;] creating|(?:been|already) deleted/,
);

export const SUSPENDS = anyOf(
  /\b(?:is|are|been|currently|reconcil\w+) (?:paused|suspended|unmanaged)\b|^(?:\S+ )?(?:paused|suspended)$/,
  /\b(?:skip|ignor|not reconcil).{0,80}\b(?:paus|suspen|unmanaged|skip-reconcil)/,
  /\b(?:pause|suspend|unmanaged).{0,80}\b(?:skip|ignor|not (?:be )?reconcil)/,
);

/** "Finished reconciling" is not here, because controllers print it after a failure too. */
export const SUCCEEDS = anyOf(
  /\bsucce(?:ss|ssful|ssfully|eded)\b|^reconciled\b|\b(?:reconciled|synced)(?:$|[.,!])|without errors?$/,
  /\b(?:up[ -]to[ -]date|in[ -]sync)\b|\b(?:is|are|as|to|now|already) "?(?:ready|healthy|available)\b/,
  /^(?!reconcil|sync)\w+ (?:ready|completed?)$|, next (?:run|scan) in/,
);

/** With one of these, the line denies or only considers what it names. */
export const HEDGES = anyOf(
  /\b(?:not|never|no longer|if|whether|until|once|when|waiting|partially|checking|ensuring|resum\w+)\b/,
  /n't|making sure|[=:] ?false|\b(?:0|no) \w+ (?:is|are)\b|(?<!\b0 )\bfailed\b/,
);

/** Looking, asking, beginning and tearing down are steps, and never the whole job. */
export const STEP = anyOf(
  /\b(?:(?:fetch|retriev|load|list|pars|validat|connect|acquir|add|pull|generat|remov)ed|got)\b/,
  /\b(?:start|initiali[sz]|submitt|request|schedul|trigger)ed\b|finaliz|delet|clean ?up/,
);

/** What operators make and write on the way. */
export const PART =
  /\b(?:status(?! \w+ to)|condition|label|annotation|secret|config ?map|service ?account|service|deployment|(?:stateful|daemon) ?set|pod|job|pvc|role ?binding|role|cache|lease|replica|dependencie|\w+ref)(?=s?\b)/;

/** Lines that name a resource without being work on it: those of webhooks and of the queue. */
export const STANDS_BY =
  /^(?:validat(?:e|ion|ing) (?:for \w+ upon )?(?:creat|updat|delet|webhook)|default(?:$|ing)|mutat|skip|ignor|(?:en)?queu)/;
