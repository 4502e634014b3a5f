import { isIP } from 'node:net';
import type { Stamp } from '../common/stamp.ts';
import { entries, loggedIn, type Logged } from '../daemon/log4j.ts';
import type { Reader, Span } from '../reader.ts';

/** One step of a connection to a daemon: proving who it is from, or being let in to a protocol. */
export interface Login extends Span {
  stamp: Stamp;
  stage: 'authentication' | 'authorization';
  succeeded: boolean;
  /** After a failed authentication it is only what the client claimed. */
  ugi: string | null;
  ip: string | null;
  protocol: string | null;
  reason: string | null;
}

type Message = Omit<Login, 'stamp' | keyof Span>;

/** A layout may keep only the last parts of a logger's name. */
const LOGGER = /(?:^|\.)(?:Server|ServiceAuthorizationManager)$/;
const OPENING = /^Auth(orization)? (?:(successfull?)|failed) for /;
/** `192.0.2.7:4711`, which some releases put after the host's name. */
const PEER = String.raw`(?:[\w.-]{1,255}(?::\d+)? ?/ ?)?\[?(?<ip>[\da-f.:]{2,45})(?:%\w+)?\]?:\d{1,5}`;
const UGI = String.raw`(?<ugi>[^\s()]{1,999}|.{1,999}? \(auth:\w+\)(?: via .{1,999}? \(auth:\w+\))?)`;
const AUTHENTICATED = new RegExp(String.raw`^${UGI}(?: from ${PEER})?$`);
const TURNED_AWAY = new RegExp(String.raw`^${PEER}:${UGI}(?: \((?!auth:)(?<reason>.*?)\)?)?$`);
const AUTHORIZATION = new RegExp(
  String.raw`^${UGI} for protocol=(?:interface |class )?(?<protocol>[\w.$]+)(?:[,:]? (?<reason>.*))?$`,
);
const TRUE_CAUSE = ') with true cause: (';

export function isLogin({ logger, text }: Logged): boolean {
  return OPENING.test(text) && LOGGER.test(logger);
}

/** `SecurityAuth-USER.audit`, or those lines in a daemon's own log. */
export const securityAuthLog: Reader<Login> = {
  format: 'security-auth',
  gives: null,

  recognise(head) {
    const logged = loggedIn(head);
    // Any daemon's own log may have such lines among others, and is then that daemon's to read.
    return (
      logged.some(isLogin) &&
      logged.every(({ logger, text }) => /^Auth|^$/.test(text) || logger.startsWith('SecurityLogger'))
    );
  },

  *read(bytes, tally) {
    for (const entry of entries(bytes, tally)) {
      const { line, offset, length } = entry.line;
      const message = isLogin(entry) ? messageOf(entry.text.trimEnd()) : undefined;
      if (message) yield { line, offset, length, stamp: entry.stamp, ...message };
      else if (message === null) tally.lose({ line, offset, length, reason: 'the login message is torn' });
      else tally.otherLines++;
    }
  },
};

function messageOf(text: string): Message | null {
  const [opening = '', isAuthorization, succeeded] = OPENING.exec(text) ?? [];
  const form = isAuthorization ? AUTHORIZATION : succeeded ? AUTHENTICATED : TURNED_AWAY;
  const { ugi, ip = null, protocol = null, reason } = form.exec(text.slice(opening.length))?.groups ?? {};
  if (ugi === undefined || (ip !== null && !isIP(ip))) return null;
  // With no mark at its end, a name may have been cut short.
  if (form === AUTHENTICATED && !ugi.endsWith(')') && !/@[A-Z][\w.-]*\.[A-Z]{2,}$/.test(ugi)) return null;
  return {
    stage: isAuthorization ? 'authorization' : 'authentication',
    succeeded: succeeded !== undefined,
    ugi: ugi === 'null' ? null : ugi,
    ip,
    protocol: protocol?.slice(protocol.lastIndexOf('.') + 1) ?? null,
    reason: reason ? [...new Set(reason.split(TRUE_CAUSE))].join(': ') : null,
  };
}
