// Which errors a user is shown. The browser's own errors are written for programmers, and never are.

/** An error whose message is one or more whole sentences for the user. */
export class UserError extends Error {}

/**
 * What to tell the user about `error`.
 * @param {unknown} error
 */
export function describeError(error) {
  if (error instanceof UserError) return error.message;
  console.error(error);
  return "Something went wrong in this browser. Reload the page, or try a newer browser.";
}
