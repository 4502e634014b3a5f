/**
 * A plain rename to a folder moves the file into it, and the audit line does not say that it was one. Where the target
 * is unknown it is taken for the new name, until a later call makes sense only the other way.
 */
import type { Op } from '../facts.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { hasFile, type Node } from '../namespace/tree.ts';

/** Corrects the rename if nothing has been done at its target since. Returns whether it did. */
export function correctRename(ns: Namespace, node: Node): boolean {
  const { doubtedRename } = node;
  if (!doubtedRename || !hasFile(node)) return false;
  node.doubtedRename = null;
  node.wakeSubtree();
  if (node.subtree().some(({ provenBy }) => provenBy > doubtedRename.eventId)) return false;
  ns.moveInside(node, doubtedRename.oldName);
  return true;
}

/**
 * The node at a ghost's path, after correcting any rename above it that the call contradicts: by going through a file,
 * or by finding the old name inside the target.
 */
export function reconsidered(ns: Namespace, ghost: Node, op: Op): Node {
  const { path } = ghost;
  for (let below = ghost; below.parent && !below.file; below = below.parent) {
    const { file, doubtedRename } = below.parent;
    if (!doubtedRename || !file) continue;
    const isOldName = below.name === doubtedRename.oldName;
    // A delete may be of nothing, and a create or mkdirs makes what it does not find.
    const contradicts =
      op === 'delete'
        ? isOldName && file.type !== 'directory'
        : file.type === 'file' || (isOldName && op !== 'create' && op !== 'mkdir');
    if (contradicts && correctRename(ns, below.parent)) return ns.tree.at(path);
  }
  return ghost;
}
