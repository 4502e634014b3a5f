/** Files of Sigma rules in, the rules that give findings out. Whatever cannot be honoured is a RuleError. */
import { SEVERITIES } from '../findings/finding.ts';
import { correlationOf } from './correlation.ts';
import { detectionOf } from './detection.ts';
import { fieldNamed } from './fields.ts';
import { LIMITS } from './limits.ts';
import { isSequence, type Rule } from './rule.ts';
import { checkTemplate } from './wording.ts';
import { documentsOf, type RuleFile, type YamlNode } from './yaml-node.ts';

/** `isTaken` says which names an examiner's rule may not have, lest its findings pass for Spoor's own. */
export function parseRules(files: RuleFile[], isTaken: (name: string) => boolean = () => false): Rule[] {
  const documents: YamlNode[] = [];
  const named = new Map<string, YamlNode>();
  for (const document of Iterator.from(files).flatMap(documentsOf)) {
    if (documents.push(document) > LIMITS.rules) document.fail(`there may be ${LIMITS.rules} rules at most.`);
    const [name, id] = [nameOf(document), document.get('id')?.text()];
    if (isTaken(name)) document.fail(`"${name}" is the name of a built-in rule. Give this one another "name".`);
    for (const each of new Set([name, id ?? name])) {
      if (named.has(each)) document.fail(`another rule is called "${each}". Give each its own "name" and "id".`);
      named.set(each, document);
    }
  }

  const parsed = new Map<YamlNode, { rule: Rule; depth: number }>();
  const [absorbed, generated] = [new Set<Rule>(), new Set<Rule>()];
  function parse(document: YamlNode, within: YamlNode[]): { rule: Rule; depth: number } {
    const known = parsed.get(document);
    if (known) return known;
    const generates = (document.get('generate') ?? document.get('correlation')?.get('generate'))?.boolean();
    let depth = 0;
    const rule = ruleOf(document, (reference) => {
      const target = named.get(reference.text()) ?? reference.fail(`no rule has the name or id "${reference.text()}".`);
      if ([document, ...within].includes(target)) reference.fail('this correlation leads back to itself.');
      const inner = within.length < LIMITS.nesting ? parse(target, [document, ...within]) : undefined;
      if (!inner || inner.depth >= LIMITS.nesting)
        return reference.fail(`correlations are nested more than ${LIMITS.nesting} deep.`);
      depth = Math.max(depth, inner.depth + 1);
      (generates ? generated : absorbed).add(inner.rule);
      return inner.rule;
    });
    parsed.set(document, { rule, depth });
    return { rule, depth };
  }
  const rules = documents.map((document) => parse(document, []).rule);
  return rules.filter((rule) => generated.has(rule) || !absorbed.has(rule));
}

function nameOf(document: YamlNode): string {
  for (const key of ['filter', 'action']) document.get(key)?.fail(`a document with "${key}" is not supported.`);
  const words = document
    .need('title')
    .text()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return document.get('name')?.text() ?? words?.join('-') ?? document.need('name').text();
}

function ruleOf(document: YamlNode, ruleNamed: (reference: YamlNode) => Rule): Rule {
  const own = document.get('spoor');
  const correlation = document.get('correlation');
  own?.allowOnly(correlation ? ['summary', 'levels', 'routine'] : ['summary', 'fold-by']);
  const template = own?.get('summary');
  const heading = {
    name: nameOf(document),
    title: document.need('title').text(),
    routineLevel: own?.get('routine')?.oneOf(SEVERITIES) ?? null,
    level: document.get('level')?.oneOf(SEVERITIES) ?? 'medium',
    raisedLevels: (own?.get('levels')?.entries() ?? [])
      .map(([level, count]): Rule['raisedLevels'][number] => [count.number(), level.oneOf(SEVERITIES)])
      .sort(([a], [b]) => a - b),
    summary: template?.text().trim() ?? null,
  };
  let rule: Rule;
  if (correlation) {
    document.get('detection')?.fail('a rule has a detection or a correlation, and not both.');
    rule = { ...heading, ...correlationOf(correlation, ruleNamed) };
  } else {
    const predicate = detectionOf(document.need('detection'));
    document.need('logsource').entries();
    const foldBy = own
      ?.get('fold-by')
      ?.items()
      .map((field) => fieldNamed(field.text(), field));
    rule = { ...heading, type: 'events', predicate, foldBy: foldBy ? [...new Set(foldBy)] : null };
  }
  if (template) checkTemplate(template, rule.type !== 'events' && isSequence(rule) ? rule.steps.length : 0);
  return rule;
}
