export const SERVER_PATH_SETTING = "intently.server.path";
export const PYTHON_SETTING = "intently.server.python";

/** An error that tells the user why there is no server, and names the setting that can help. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly setting = SERVER_PATH_SETTING,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
