/** What the examiner did in the stored cases of test/fixtures/cases. Later versions must find all of it. */
export const WORK = {
  details: { title: 'Payroll leak', number: '2027/014', examiner: 'Examiner 2' },
  path: '/data/hr/payroll.csv',
  fileNote: 'The original. 原本',
  tag: 'restricted',
  eventNote: 'The first refusal.\nAsk who gave access after it.',
  query: { name: 'Refusals', text: `SELECT user, path FROM events WHERE outcome = 'refused'` },
  correction: { zone: 'Asia/Shanghai', skewMs: null, host: 'namenode' },
  rule: {
    name: 'refused.yml',
    text: `title: Something was refused
name: refused
logsource:
  product: hadoop
detection:
  selection:
    outcome: refused
  condition: selection
level: low
`,
  },
  /** Since format 2. */
  layers: [
    { pattern: '/tmp/share', layer: 'base' },
    { pattern: '/data/hr', layer: 'report' },
  ],
  reason: 'The intern mistook the folder.',
};
