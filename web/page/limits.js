// The sizes that a browser's memory can be trusted with, and what to say of anything larger.

/** The most bytes of a file, and of its plaintext. */
export const MOST_FILE_BYTES = 1e9;
export const FILE_TOO_LARGE = "This is over the page’s limit of 1 GB. The decaesar command has no limit.";

/** The most members of an archive, since each gets a row. */
export const MOST_MEMBERS = 10_000;
export const TOO_MANY_MEMBERS = "This archive is over the page’s limit of 10,000 files. The decaesar command reads larger ones.";

/** The most characters in a text box. */
export const MOST_CHARACTERS = 100_000;
export const TEXT_TOO_LONG = "This is over 100,000 characters. The page cracks a longer text as a file, and the decaesar command also encrypts one.";
