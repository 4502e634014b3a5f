import { fieldSchema } from './field-schema.ts';
import { groupFile } from './group-file.ts';
import { krb5Conf } from './krb5.ts';
import { securityAuthLog } from './security-auth.ts';

export const IDENTITY_READERS = {
  logins: [securityAuthLog],
  groups: [groupFile],
  realms: [krb5Conf],
  fieldSchemas: [fieldSchema],
} as const;
