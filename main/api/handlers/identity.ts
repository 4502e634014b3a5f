import { accountsIn } from '../../analysis/identity/accounts.ts';
import { failedLogins, hasLogins, identityCaveats, identityOf } from '../../analysis/identity/identity.ts';
import { groundsOf, methodsText, partsOf, tellSighting } from '../../analysis/identity/words.ts';
import { type Citation, openRecord } from '../../case/queries/records.ts';
import { statement } from '../../case/queries/statement.ts';
import type { Handlers } from './handlers.ts';

const MAX_ACCOUNTS = 500;
const MAX_ROWS = 100;

export const identityHandlers: Handlers<'identity'> = {
  'identity.accounts'({ text }, { db }) {
    const accounts = accountsIn(db).filter(({ user }) => user.toLowerCase().includes(text.trim().toLowerCase()));
    const failed = failedLogins(db);
    return {
      accounts: accounts.slice(0, MAX_ACCOUNTS).map((each) => ({ ...each, authentication: methodsText(each.methods) })),
      total: accounts.length,
      failed: failed.slice(0, MAX_ROWS).map(tellSighting),
      failedTotal: failed.length,
      hasLogins: hasLogins(db),
      caveats: identityCaveats(db),
    };
  },

  'identity.record'({ ref }, { db }) {
    const [sha256, offset] = ref.split(':');
    const here = 'source_id IN (SELECT source_id FROM source WHERE sha256 = @sha256) AND offset = @offset';
    const sql = ['logins', 'membership']
      .map(
        (table) => `SELECT NULL AS event_id, source_id, line, offset, length, NULL AS rule FROM ${table} WHERE ${here}`,
      )
      .join(' UNION ');
    const citation = statement<Citation>(db, sql).get({ sha256, offset: Number(offset) });
    if (!citation) throw new Error(`This case has no login or group at ${ref}.`);
    return openRecord(db, citation, 0);
  },

  async 'identity.ofAccount'({ user }, { db }) {
    const found = await identityOf(db, user);
    return (
      found && {
        authentication: methodsText(found.methods),
        principals: found.principals
          .slice(0, MAX_ROWS)
          .map((each) => ({ principal: each.principal, grounds: groundsOf(each) })),
        groups: found.groups,
        parts: partsOf(found).map(({ sightings, ...part }) => ({
          ...part,
          sightings: sightings.slice(0, MAX_ROWS),
          total: sightings.length,
        })),
        caveats: identityCaveats(db),
      }
    );
  },
};
