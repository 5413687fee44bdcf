// The members of a zip or a tar, as if they were the files of a folder that the user had chosen.

import { UserError } from "./errors.js";
import { MOST_MEMBERS, TOO_MANY_MEMBERS } from "./limits.js";

/**
 * Makes a file of each of the `members` of `archive`.
 * @param {ChosenFile} archive
 * @param {Member[]} members
 * @param {Blob} contents The bytes of the members, one after another.
 * @returns {ChosenFile[]}
 */
export function memberFiles(archive, members, contents) {
  if (members.length > MOST_MEMBERS) throw new UserError(TOO_MANY_MEMBERS);
  let end = 0;
  return members.map((member) => {
    const start = end;
    end += member.size;
    const path = member.path ? `${archive.path}/${member.path}` : archive.path;
    const name = path.slice(path.lastIndexOf("/") + 1);
    return { file: new File([contents.slice(start, end)], name), path, member };
  });
}
